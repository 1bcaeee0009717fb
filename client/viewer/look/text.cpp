#include "client/viewer/look/text.h"

#include <QLocale>
#include <QRegularExpression>
#include <cmath>

namespace throng::viewer {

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

}  // namespace throng::viewer
