#include "client/viewer/controls/number_editor.h"

#include <QBoxLayout>
#include <QMouseEvent>
#include <QPainter>
#include <QPainterPath>
#include <QSlider>
#include <QStyle>
#include <utility>

#include "client/viewer/look/text.h"
#include "client/viewer/look/theme.h"

namespace throng::viewer {
namespace {

constexpr int kCellBarHeight = 10;
constexpr QColor kNegative(0xf0, 0x8a, 0x6c);

}  // namespace

// A slider drawn as a bar that fills up behind its caption. A press anywhere moves it there.
class NumberEditor::Bar : public QSlider {
 public:
  Bar(QString caption, const SliderScale& scale)
      : QSlider(Qt::Horizontal),
        caption_(std::move(caption)),
        origin_(scale.is_signed() ? scale.PositionOf(0) : 0) {
    setRange(0, scale.steps());
    setSingleStep(std::max(1, scale.steps() / 100));
    setPageStep(std::max(1, scale.steps() / 10));
    setCursor(Qt::SizeHorCursor);
    setAttribute(Qt::WA_Hover);
  }

  void SetTint(QColor tint) {
    if (std::exchange(tint_, tint) != tint) update();
  }

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    QPainterPath outline;
    outline.addRoundedRect(rect(), theme::kCornerRadius, theme::kCornerRadius);
    painter.fillPath(outline, theme::kField);
    painter.setClipPath(outline);

    const bool active = isEnabled() && (underMouse() || hasFocus());
    QColor colour = sliderPosition() < origin_ && tint_ == theme::kAccent ? kNegative : tint_;
    if (!isEnabled()) colour = theme::kFaint;
    const int handle = PixelOf(sliderPosition());
    const int origin = origin_ == 0 ? 0 : PixelOf(origin_);
    const QRect filled(std::min(origin, handle), 0, std::abs(handle - origin) + 1, height());
    painter.fillRect(filled, theme::Mix(theme::kField, colour, active ? 0.32 : 0.18));
    painter.fillRect(filled.adjusted(0, height() - 2, 0, 0),
                     theme::Mix(theme::kField, colour, active ? 1 : 0.7));

    const QRect text = rect().adjusted(8, 0, -4, 0);
    painter.setPen(isEnabled() ? theme::kText : theme::kMuted);
    painter.drawText(text, Qt::AlignVCenter,
                     fontMetrics().elidedText(caption_, Qt::ElideRight, text.width()));
  }

  void mousePressEvent(QMouseEvent* event) override {
    if (event->button() != Qt::LeftButton) return;
    setSliderDown(true);
    mouseMoveEvent(event);
  }

  void mouseMoveEvent(QMouseEvent* event) override {
    if (!isSliderDown()) return;
    setSliderPosition(
        QStyle::sliderValueFromPosition(0, maximum(), event->pos().x() - 1, width() - 2));
  }

  void mouseReleaseEvent(QMouseEvent* event) override {
    if (event->button() == Qt::LeftButton) setSliderDown(false);
  }

  // The wheel scrolls the panel, and must not change whatever passes under the pointer.
  void wheelEvent(QWheelEvent* event) override { event->ignore(); }

 private:
  int PixelOf(int position) const {
    return 1 + QStyle::sliderPositionFromValue(0, maximum(), position, width() - 2);
  }

  const QString caption_;
  const int origin_;
  QColor tint_ = theme::kAccent;
};

NumberEditor::NumberEditor(const Setup& setup, int component)
    : scale_(setup.parameter, component),
      digits_(setup.cell ? 3 : 4),
      on_edit_(setup.on_edit),
      bar_(new Bar(setup.cell ? "" : setup.caption, scale_)),
      entry_(new TextEntry(setup.key,
                           setup.cell ? "" : QString::fromStdString(setup.parameter.unit()),
                           [this](const QString& text) { on_edit_(TypedNumber(text)); })) {
  bar_->setObjectName(setup.key);
  bar_->setAccessibleName(setup.key);
  bar_->setFixedHeight(setup.cell ? kCellBarHeight : theme::kRowHeight);
  // Otherwise a drag would start the simulation again at every pixel.
  bar_->setTracking(!setup.parameter.needs_reset());
  connect(bar_, &QSlider::sliderMoved, this,
          [this](int position) { ShowInEntry(scale_.ValueAt(position)); });
  connect(bar_, &QSlider::valueChanged, this, [this](int position) { CommitPosition(position); });

  auto* layout =
      new QBoxLayout(setup.cell ? QBoxLayout::BottomToTop : QBoxLayout::LeftToRight, this);
  layout->setContentsMargins({});
  layout->setSpacing(setup.cell ? 1 : 4);
  layout->addWidget(bar_, 1);
  layout->addWidget(entry_);
  if (setup.cell) {
    entry_->setAlignment(Qt::AlignCenter);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  } else {
    entry_->setFixedWidth(TextEntry::kWidth);
  }
}

void NumberEditor::Show(const Value& value) {
  if (!value.has_number_value() || bar_->isSliderDown()) return;
  ShowInEntry(value.number_value());
  // Many positions can round to one value. Staying put lets the arrow keys get past them.
  if (scale_.ValueAt(bar_->value()) == value.number_value()) return;
  const QSignalBlocker quiet(bar_);
  bar_->setValue(scale_.PositionOf(value.number_value()));
}

void NumberEditor::SetTint(QColor tint) { bar_->SetTint(tint); }

void NumberEditor::ShowInEntry(double number) { entry_->Show(FormatNumber(number, digits_)); }

void NumberEditor::CommitPosition(int position) {
  Value value;
  value.set_number_value(scale_.ValueAt(position));
  ShowInEntry(value.number_value());
  on_edit_(value);
}

Value TypedNumber(const QString& text) {
  Value value;
  if (const std::optional<double> number = ParseNumber(text)) {
    value.set_number_value(*number);
  } else {
    value.set_string_value(text.toStdString());
  }
  return value;
}

}  // namespace throng::viewer
