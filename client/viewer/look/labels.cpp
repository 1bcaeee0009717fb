#include "client/viewer/look/labels.h"

#include <QLabel>
#include <QPainter>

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
