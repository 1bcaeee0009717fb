#include "client/viewer/picture/canvas.h"

#include <QGridLayout>
#include <QMouseEvent>
#include <QPainter>
#include <chrono>
#include <cmath>
#include <utility>

#include "client/lib/stream/frame_decoder.h"
#include "client/viewer/look/theme.h"

namespace throng::viewer {
namespace {

// Each new size makes the server reallocate, so wait until the window has come to rest.
constexpr std::chrono::milliseconds kResizeRest(120);
constexpr double kZoomPerNotch = 1.25;
// How far the pointer may slip during a click.
constexpr double kClickSlack = 3;

}  // namespace

QImage ImageOf(const client::Picture& picture) {
  return QImage(reinterpret_cast<const uchar*>(picture.pixels.data()), picture.width,
                picture.height, QImage::Format_RGB32);
}

Canvas::Canvas(Actions actions)
    : actions_(std::move(actions)),
      overlays_(new QGridLayout(this)),
      bottom_left_(new QVBoxLayout) {
  setObjectName("canvas");
  setAttribute(Qt::WA_OpaquePaintEvent);
  setFocusPolicy(Qt::ClickFocus);
  setMinimumSize(320, 200);
  resize_timer_.setSingleShot(true);
  resize_timer_.setInterval(kResizeRest);
  connect(&resize_timer_, &QTimer::timeout, this, [this] { RequestView(); });
  overlays_->setContentsMargins(12, 12, 12, 12);
  overlays_->setRowStretch(1, 1);
  overlays_->setColumnStretch(1, 1);
  bottom_left_->addStretch();
  overlays_->addLayout(bottom_left_, 2, 0);
}

void Canvas::AddOverlay(QWidget* widget, Place place) {
  widget->setAttribute(Qt::WA_NoMousePropagation);
  widget->setCursor(Qt::ArrowCursor);
  if (place == Place::kBottomLeft) return bottom_left_->addWidget(widget, 0, Qt::AlignLeft);
  if (place == Place::kBottomRight) return overlays_->addWidget(widget, 2, 2, Qt::AlignBottom);
  // An alignment would keep wrapped text from getting the height that it needs.
  auto* row = new QHBoxLayout;
  row->addStretch(1);
  row->addWidget(widget, 100);
  row->addStretch(1);
  overlays_->addLayout(row, 0, 0, 1, 3);
}

void Canvas::SetStatus(bool stale, const QString& waiting_text) {
  stale_ = stale;
  waiting_text_ = waiting_text;
  update();
}

void Canvas::Clear() {
  picture_.reset();
  drag_ = {};
  viewport_ = {};
  viewport_.SetWindow(size());
  RequestView();
}

void Canvas::SetWorld(const v1::Simulation& simulation) {
  if (viewport_.SetWorld({simulation.world_size().begin(), simulation.world_size().end()})) {
    RequestView();
  }
}

void Canvas::ShowPicture(std::shared_ptr<const client::Picture> picture) {
  picture_ = std::move(picture);
  acknowledged_ = false;
  viewport_.SetFrame(picture_->frame);
  update();
}

void Canvas::SetTool(Qt::MouseButton button, const std::string& tool) {
  tools_[button] = tool;
  UpdateCursor();
}

void Canvas::Fit() {
  viewport_.Fit();
  RequestView();
}

void Canvas::Follow(const std::string& target) {
  viewport_.Follow(target);
  RequestView();
}

void Canvas::UseSceneCamera() {
  viewport_.UseSceneCamera();
  RequestView();
}

void Canvas::Zoom(double notches, QPointF anchor) {
  if (!picture_) return;
  viewport_.Zoom(std::pow(kZoomPerNotch, notches), anchor);
  RequestView();
}

void Canvas::Roll(double degrees) {
  if (!picture_) return;
  viewport_.Roll(degrees);
  RequestView();
}

void Canvas::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.fillRect(rect(), theme::kVoid);
  if (!picture_) {
    painter.setPen(theme::kDim);
    painter.drawText(rect(), Qt::AlignCenter, waiting_text_);
    return;
  }

  painter.setRenderHint(QPainter::SmoothPixmapTransform);
  painter.setOpacity(stale_ ? 0.35 : 1);
  painter.setTransform(viewport_.FrameToWindow());
  painter.drawImage(QRectF(0, 0, picture_->frame.width(), picture_->frame.height()),
                    ImageOf(*picture_));
  painter.resetTransform();
  painter.setRenderHint(QPainter::Antialiasing);
  for (const auto& paint : painters_) {
    painter.save();
    paint(painter);
    painter.restore();
  }

  // A hidden window is not painted, so it acknowledges nothing and costs the server nothing.
  if (!std::exchange(acknowledged_, true)) actions_.acknowledge(*picture_);
  // The window has moved to a screen of another density.
  if (devicePixelRatioF() != requested_pixel_ratio_) RequestView();
}

void Canvas::resizeEvent(QResizeEvent* /*event*/) {
  viewport_.SetWindow(size());
  resize_timer_.start();
}

void Canvas::mousePressEvent(QMouseEvent* event) {
  if (!picture_ || drag_.button != Qt::NoButton) return;
  const bool wants_camera =
      event->modifiers().testAnyFlags(Qt::ShiftModifier | Qt::ControlModifier | Qt::AltModifier);
  drag_ = {.button = event->button(),
           .tool = wants_camera ? "" : tools_[event->button()],
           .pans = wants_camera || event->button() != Qt::LeftButton,
           .rolls = event->modifiers().testFlag(Qt::AltModifier),
           .position = event->position()};
  if (!drag_.tool.empty()) SendPointer(drag_.tool);
  UpdateCursor();
}

void Canvas::mouseMoveEvent(QMouseEvent* event) {
  if (drag_.button == Qt::NoButton) return;
  const bool slipped = (event->position() - drag_.position).manhattanLength() <= kClickSlack;
  if (drag_.tool.empty() && !drag_.moved && slipped) return;
  drag_.moved = true;
  const QPointF previous = std::exchange(drag_.position, event->position());
  if (!drag_.tool.empty()) {
    SendPointer(drag_.tool);
    return;
  }
  if (drag_.rolls) {
    const QPointF middle = QRectF(rect()).center();
    viewport_.Roll(QLineF(middle, drag_.position).angleTo(QLineF(middle, previous)));
  } else if (drag_.pans) {
    viewport_.Pan(drag_.position - previous);
  } else {
    viewport_.Drag(drag_.position - previous);
  }
  RequestView();
}

void Canvas::mouseReleaseEvent(QMouseEvent* event) {
  if (event->button() != drag_.button) return;
  if (!drag_.tool.empty()) SendPointer("");
  if (drag_.tool.empty() && !drag_.moved && drag_.button == Qt::LeftButton) {
    for (const auto& handle : click_handlers_) handle(drag_.position);
  }
  drag_ = {};
  UpdateCursor();
}

void Canvas::wheelEvent(QWheelEvent* event) {
  Zoom(event->angleDelta().y() / double{QWheelEvent::DefaultDeltasPerStep}, event->position());
}

void Canvas::RequestView() {
  requested_pixel_ratio_ = devicePixelRatioF();
  v1::View view = viewport_.View(requested_pixel_ratio_, software_device_);
  for (const auto& amend : view_filters_) amend(view);
  actions_.set_view(view);
  update();
}

void Canvas::SendPointer(const std::string& tool) {
  const QPointF world = viewport_.WorldAt(drag_.position);
  const QPointF wrapping = viewport_.WrappingOf(world);
  v1::Pointer pointer;
  pointer.set_x(world.x() + wrapping.x());
  pointer.set_y(world.y() + wrapping.y());
  // The tool is lifted at a seam, or else a brush would paint its way back across the world.
  if (std::exchange(drag_.wrapping, wrapping) != wrapping && drag_.moved) {
    actions_.set_pointer(pointer);
  }
  pointer.set_tool(tool);
  actions_.set_pointer(pointer);
}

void Canvas::UpdateCursor() {
  if (drag_.button != Qt::NoButton) {
    setCursor(drag_.tool.empty() ? Qt::ClosedHandCursor : Qt::CrossCursor);
  } else {
    setCursor(tools_[Qt::LeftButton].empty() ? Qt::OpenHandCursor : Qt::CrossCursor);
  }
}

}  // namespace throng::viewer
