#include "client/viewer/look/text.h"

#include <QLabel>
#include <QLocale>
#include <QPainter>
#include <QRegularExpression>
#include <cmath>

#include "client/viewer/look/theme.h"

namespace throng::viewer {
namespace {

class Elided : public QLabel {
 public:
  Elided() {
    setTextFormat(Qt::PlainText);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  }

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    painter.setPen(isEnabled() ? theme::kDim : theme::kMuted);
    painter.drawText(rect(), Qt::AlignVCenter,
                     fontMetrics().elidedText(text(), Qt::ElideRight, width()));
  }
};

}  // namespace

QString Humanise(const std::string& name) {
  const QString words = QString::fromStdString(name).replace('_', ' ');
  return words.left(1).toUpper() + words.mid(1);
}

QString Sentence(const std::string& reason) {
  QString text = QString::fromStdString(reason).trimmed();
  // A reason often starts with a name, whose case matters.
  static const QRegularExpression kPlainStart("^(a|an|the|this|there|no|cannot|unknown) ");
  if (kPlainStart.match(text).hasMatch()) text[0] = text[0].toUpper();
  if (!text.isEmpty() && text.back().isLetterOrNumber()) text += '.';
  return text;
}

QString FormatNumber(double value, int digits) {
  if (!std::isfinite(value)) return "–";
  const double size = std::abs(value);
  const bool whole = value == std::round(value) || size >= std::pow(10, digits - 1);
  if (!whole || size >= 1e15) return QString::number(value, 'g', digits);
  const qlonglong rounded = std::llround(value);
  return size < 10'000 ? QString::number(rounded) : QLocale(QLocale::English).toString(rounded);
}

std::optional<double> ParseNumber(const QString& text) {
  bool parsed = false;
  const double number = QString(text).remove(',').toDouble(&parsed);
  // "0,125" and "1,500" may well mean fractions, so they must not pass for 125 and 1500.
  const bool ambiguous = text.contains(',') && text != FormatNumber(number);
  if (!parsed || ambiguous || !std::isfinite(number)) return std::nullopt;
  return number;
}

QString PlainTooltip(const QString& text) {
  if (text.isEmpty()) return {};
  return "<p style='white-space: pre'>" + text.toHtmlEscaped() + "</p>";
}

QLabel* PlainLabel(const QString& text, const char* role) {
  auto* label = new QLabel;
  label->setTextFormat(Qt::PlainText);
  label->setText(text);
  label->setProperty("role", role);
  return label;
}

QLabel* Paragraph(const QString& text, const char* role) {
  QLabel* label = PlainLabel(text, role);
  label->setWordWrap(true);
  return label;
}

QLabel* ElidedLabel(const QString& name) {
  auto* label = new Elided;
  label->setObjectName(name);
  return label;
}

}  // namespace throng::viewer
