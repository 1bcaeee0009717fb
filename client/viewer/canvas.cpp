#include "client/viewer/canvas.h"

#include <QMouseEvent>
#include <QPainter>
#include <chrono>
#include <cmath>
#include <utility>

#include "client/viewer/theme.h"

namespace throng::viewer {
namespace {

// Each new size makes the server reallocate, so wait until the window has come to rest.
constexpr std::chrono::milliseconds kResizeRest(120);
constexpr double kZoomPerNotch = 1.25;

}  // namespace

Canvas::Canvas(bool software_device, Actions actions)
    : software_device_(software_device), actions_(std::move(actions)) {
  setObjectName("canvas");
  setAttribute(Qt::WA_OpaquePaintEvent);
  setFocusPolicy(Qt::ClickFocus);
  setMinimumSize(320, 200);
  resize_timer_.setSingleShot(true);
  resize_timer_.setInterval(kResizeRest);
  connect(&resize_timer_, &QTimer::timeout, this, [this] { RequestView(); });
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

void Canvas::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.fillRect(rect(), theme::kVoid);
  if (!picture_) return;

  const v1::Frame& frame = picture_->frame;
  const QImage image(reinterpret_cast<const uchar*>(picture_->pixels.data()), frame.width(),
                     frame.height(), QImage::Format_RGB32);
  painter.setRenderHint(QPainter::SmoothPixmapTransform);
  painter.drawImage(viewport_.FrameRect(), image);

  // A hidden window is not painted, so it acknowledges nothing and costs the server nothing.
  if (!std::exchange(acknowledged_, true)) actions_.acknowledge(frame.sequence());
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
      event->modifiers().testAnyFlags(Qt::ShiftModifier | Qt::ControlModifier);
  drag_ = {.button = event->button(),
           .tool = wants_camera ? "" : tools_[event->button()],
           .pans = wants_camera || event->button() != Qt::LeftButton,
           .position = event->position()};
  if (!drag_.tool.empty()) SendPointer(drag_.tool);
  UpdateCursor();
}

void Canvas::mouseMoveEvent(QMouseEvent* event) {
  if (drag_.button == Qt::NoButton) return;
  const QPointF previous = std::exchange(drag_.position, event->position());
  if (!drag_.tool.empty()) {
    SendPointer(drag_.tool);
    return;
  }
  if (drag_.pans) {
    viewport_.Pan(drag_.position - previous);
  } else {
    viewport_.Drag(drag_.position - previous);
  }
  RequestView();
}

void Canvas::mouseReleaseEvent(QMouseEvent* event) {
  if (event->button() != drag_.button) return;
  if (!drag_.tool.empty()) SendPointer("");
  drag_ = {};
  UpdateCursor();
}

void Canvas::wheelEvent(QWheelEvent* event) {
  if (!picture_) return;
  const double notches = event->angleDelta().y() / double{QWheelEvent::DefaultDeltasPerStep};
  viewport_.Zoom(std::pow(kZoomPerNotch, notches), event->position());
  RequestView();
}

void Canvas::RequestView() {
  requested_pixel_ratio_ = devicePixelRatioF();
  actions_.set_view(viewport_.View(requested_pixel_ratio_, software_device_));
  update();
}

void Canvas::SendPointer(const std::string& tool) {
  const QPointF world = viewport_.WorldAt(drag_.position);
  v1::Pointer pointer;
  pointer.set_tool(tool);
  pointer.set_x(world.x());
  pointer.set_y(world.y());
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
