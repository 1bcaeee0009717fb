#include "client/viewer/picture/viewport.h"

#include <algorithm>
#include <cmath>

namespace throng::viewer {
namespace {

// The API's limits.
constexpr double kMinZoom = 0.01;
constexpr double kMaxZoom = 10'000;
constexpr double kMaxSide = 8192;
constexpr double kMinPitch = -112;
constexpr double kMaxPitch = 68;
constexpr double kMostWorldsAcross = 8;

// A software device draws on the same cores that simulate and encode.
constexpr double kSoftwarePixels = 1280 * 720;
constexpr double kSoftwareFrameRate = 30;

constexpr double kDegreesPerPixel = 0.3;

// Clockwise, as y points down.
QPointF Turned(QPointF offset, double degrees) { return QTransform().rotate(degrees).map(offset); }

}  // namespace

bool Viewport::SetWorld(const std::vector<double>& world_size) {
  if (world_size.size() < 2 || world_size == world_size_) return false;
  world_size_ = world_size;
  if (moved_) Fit();
  return true;
}

void Viewport::SetFrame(const v1::Frame& frame) {
  frame_ = frame;
  if (!moved_) camera_ = frame.camera();
}

double Viewport::zoom() const {
  return std::max(camera_.zoom() > 0 ? camera_.zoom() : 1, LeastZoom());
}

v1::View Viewport::View(double device_pixel_ratio, bool software) const {
  const QSizeF full = (window_ * device_pixel_ratio).expandedTo({1, 1});
  double scale = std::min(1.0, kMaxSide / std::max(full.width(), full.height()));
  if (software) {
    scale = std::min(scale, std::sqrt(kSoftwarePixels / (full.width() * full.height())));
  }
  const QSize size = (full * scale).toSize().expandedTo({1, 1});

  v1::View view;
  view.set_width(size.width());
  view.set_height(size.height());
  if (moved_) *view.mutable_camera() = camera_;
  if (software) view.set_frame_rate(kSoftwareFrameRate);
  return view;
}

QTransform Viewport::FrameToWindow() const {
  QPointF middle = Middle();
  if (!is_3d()) {
    QPointF offset = CentreOf(frame_.camera()) - CentreOf(camera_);
    // The nearest copy covers most of the window.
    offset += WrappingOf(RepeatedWorld().center() + offset);
    middle += Turned(offset, camera_.roll()) / UnitsPerWindowPixel();
  }
  return QTransform::fromTranslate(middle.x(), middle.y())
      .rotate(camera_.roll() - frame_.camera().roll())
      .scale(Magnification(), Magnification())
      .translate(-0.5 * frame_.width(), -0.5 * frame_.height());
}

QPointF Viewport::WorldAt(QPointF window_point) const {
  return CentreOf(camera_) +
         Turned(window_point - Middle(), -camera_.roll()) * UnitsPerWindowPixel();
}

QPointF Viewport::WrappingOf(QPointF world_point) const {
  const QRectF world = RepeatedWorld();
  if (world.isEmpty()) return {};
  const QPointF offset = world_point - world.topLeft();
  return {-std::floor(offset.x() / world.width()) * world.width(),
          -std::floor(offset.y() / world.height()) * world.height()};
}

std::vector<QTransform> Viewport::WorldToWindow() const {
  const QTransform to_window = QTransform::fromTranslate(Middle().x(), Middle().y())
                                   .rotate(camera_.roll())
                                   .scale(1 / UnitsPerWindowPixel(), 1 / UnitsPerWindowPixel())
                                   .translate(-CentreOf(camera_).x(), -CentreOf(camera_).y());
  const QRectF world = RepeatedWorld();
  if (world.isEmpty()) return {to_window};

  const QRectF seen = to_window.inverted().mapRect(QRectF({}, window_));
  const QPointF first = -WrappingOf(seen.topLeft());
  const QPointF span = seen.bottomRight() - first - world.topLeft();
  std::vector<QTransform> copies;
  for (int row = 0; row * world.height() < span.y(); ++row) {
    for (int column = 0; column * world.width() < span.x(); ++column) {
      copies.push_back(QTransform(to_window).translate(first.x() + column * world.width(),
                                                       first.y() + row * world.height()));
    }
  }
  return copies;
}

std::vector<QPointF> Viewport::RepeatsOf(QPointF window_point) const {
  if (RepeatedWorld().isEmpty()) return {window_point};
  const QPointF point = WorldAt(window_point);
  std::vector<QPointF> repeats;
  for (const QTransform& copy : WorldToWindow()) {
    repeats.push_back(copy.map(point + WrappingOf(point)));
  }
  return repeats;
}

void Viewport::Zoom(double factor, QPointF anchor) {
  moved_ = true;
  const QPointF before = WorldAt(anchor);
  camera_.set_zoom(std::min(std::max(zoom() * factor, LeastZoom()), kMaxZoom));
  if (!is_3d()) MoveCentre(before - WorldAt(anchor));
}

void Viewport::Drag(QPointF movement) {
  moved_ = true;
  if (!is_3d()) {
    Pan(movement);
    return;
  }
  const QPointF turn = Turned(movement, -camera_.roll()) * kDegreesPerPixel;
  camera_.set_yaw(std::remainder(camera_.yaw() - turn.x(), 360));
  camera_.set_pitch(std::clamp(camera_.pitch() + turn.y(), kMinPitch, kMaxPitch));
}

void Viewport::Pan(QPointF movement) {
  moved_ = true;
  const QPointF shift = Turned(-movement, -camera_.roll()) * UnitsPerWindowPixel();
  if (!is_3d()) {
    MoveCentre(shift);
    return;
  }
  if (!FrameIsComparable() || frame_.right_size() != 3 || frame_.down_size() != 3) return;
  // Only the server knows where the middle of the world is.
  if (camera_.centre().empty()) *camera_.mutable_centre() = frame_.camera().centre();
  const QPointF in_frame = Turned(shift, frame_.camera().roll());
  for (int axis = 0; axis < std::min(3, camera_.centre_size()); ++axis) {
    camera_.set_centre(axis, camera_.centre(axis) + in_frame.x() * frame_.right(axis) +
                                 in_frame.y() * frame_.down(axis));
  }
}

void Viewport::Roll(double degrees) {
  moved_ = true;
  camera_.set_roll(std::remainder(camera_.roll() + degrees, 360));
}

void Viewport::Fit() { Follow(std::string(camera_.follow())); }

void Viewport::Follow(const std::string& target) {
  moved_ = true;
  camera_.Clear();
  camera_.set_follow(target);
}

double Viewport::Magnification() const {
  const double fit = std::min(window_.width() / frame_.width(), window_.height() / frame_.height());
  return FrameIsComparable() ? fit * zoom() / frame_.camera().zoom() : fit;
}

QRectF Viewport::RepeatedWorld() const {
  if (frame_.repeats_size() != 4 || is_3d()) return {};
  return {frame_.repeats(0), frame_.repeats(1), frame_.repeats(2), frame_.repeats(3)};
}

double Viewport::LeastZoom() const {
  const QRectF world = RepeatedWorld();
  if (world.isEmpty()) return kMinZoom;
  const QRectF picture(0, 0, frame_.width(), frame_.height());
  const QSizeF at_zoom_1 = QTransform().rotate(camera_.roll()).mapRect(picture).size() *
                           frame_.units_per_pixel() * frame_.camera().zoom();
  const double worlds =
      std::max(at_zoom_1.width() / world.width(), at_zoom_1.height() / world.height());
  return std::min(worlds / kMostWorldsAcross, 1.0);
}

QPointF Viewport::CentreOf(const v1::Camera& camera) const {
  if (camera.centre_size() < 2) return {world_size_[0] / 2, world_size_[1] / 2};
  return {camera.centre(0), camera.centre(1)};
}

void Viewport::MoveCentre(QPointF offset) {
  QPointF centre = CentreOf(camera_) + offset;
  centre += WrappingOf(centre);
  camera_.clear_centre();
  camera_.add_centre(centre.x());
  camera_.add_centre(centre.y());
}

}  // namespace throng::viewer
