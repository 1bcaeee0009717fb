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

// A software device draws on the same cores that simulate and encode.
constexpr double kSoftwarePixels = 1280 * 720;
constexpr double kSoftwareFrameRate = 30;

constexpr double kDegreesPerPixel = 0.3;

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

QRectF Viewport::FrameRect() const {
  QRectF rect(QPointF(), QSizeF(frame_.width(), frame_.height()) * Magnification());
  QPointF centre = Middle();
  if (!is_3d()) centre += (CentreOf(frame_.camera()) - CentreOf(camera_)) / UnitsPerWindowPixel();
  rect.moveCenter(centre);
  return rect;
}

QPointF Viewport::WorldAt(QPointF window_point) const {
  return CentreOf(camera_) + (window_point - Middle()) * UnitsPerWindowPixel();
}

void Viewport::Zoom(double factor, QPointF anchor) {
  moved_ = true;
  const QPointF before = WorldAt(anchor);
  camera_.set_zoom(std::clamp(zoom() * factor, kMinZoom, kMaxZoom));
  if (!is_3d()) MoveCentre(before - WorldAt(anchor));
}

void Viewport::Drag(QPointF movement) {
  moved_ = true;
  if (!is_3d()) {
    Pan(movement);
    return;
  }
  const QPointF turn = movement * kDegreesPerPixel;
  camera_.set_yaw(std::remainder(camera_.yaw() - turn.x(), 360));
  camera_.set_pitch(std::clamp(camera_.pitch() + turn.y(), kMinPitch, kMaxPitch));
}

void Viewport::Pan(QPointF movement) {
  moved_ = true;
  const QPointF shift = -movement * UnitsPerWindowPixel();
  if (!is_3d()) {
    MoveCentre(shift);
    return;
  }
  if (!FrameIsComparable() || frame_.right_size() != 3 || frame_.down_size() != 3) return;
  // Only the server knows where the middle of the world is.
  if (camera_.centre().empty()) *camera_.mutable_centre() = frame_.camera().centre();
  for (int axis = 0; axis < std::min(3, camera_.centre_size()); ++axis) {
    camera_.set_centre(axis, camera_.centre(axis) + shift.x() * frame_.right(axis) +
                                 shift.y() * frame_.down(axis));
  }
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

QPointF Viewport::CentreOf(const v1::Camera& camera) const {
  if (camera.centre_size() < 2) return {world_size_[0] / 2, world_size_[1] / 2};
  return {camera.centre(0), camera.centre(1)};
}

void Viewport::MoveCentre(QPointF offset) {
  const QPointF centre = CentreOf(camera_) + offset;
  camera_.clear_centre();
  camera_.add_centre(centre.x());
  camera_.add_centre(centre.y());
}

}  // namespace throng::viewer
