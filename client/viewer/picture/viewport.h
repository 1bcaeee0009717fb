#pragma once

#include <QPointF>
#include <QRectF>
#include <QSize>
#include <QTransform>
#include <string>
#include <vector>

#include "throng/v1/view.pb.h"

namespace throng::viewer {

// Relates window, picture and world. The camera moves at once, while the latest frame was taken by
// an earlier camera, so the frame is placed where its contents belong now.
//
// The camera is the scene's, which keyframes may move, until it is first moved from here.
//
// Window coordinates are logical pixels. The methods that take or give them need has_frame().
class Viewport {
 public:
  // `world_size` has two or three extents. If they are new, fits a moved camera and returns true.
  bool SetWorld(const std::vector<double>& world_size);
  void SetWindow(QSizeF window) { window_ = window; }
  void SetFrame(const v1::Frame& frame);

  bool has_frame() const { return frame_.width() > 0; }
  bool is_3d() const { return world_size_.size() == 3; }
  // As the server will use it.
  double zoom() const;
  bool uses_scene_camera() const { return !moved_; }
  const v1::Camera& camera() const { return camera_; }

  // What to ask the server for. A software device gets a smaller picture, and fewer.
  v1::View View(double device_pixel_ratio, bool software) const;
  // Takes the frame's pixels to where they belong in the window.
  QTransform FrameToWindow() const;

  // 2D only. Where the world repeats, this point may lie in any of its copies.
  QPointF WorldAt(QPointF window_point) const;
  // What takes a point of one of the copies to the world itself. Nothing unless the world repeats.
  QPointF WrappingOf(QPointF world_point) const;
  // 2D only. For the world, or each of its copies in the window, what takes its points there.
  std::vector<QTransform> WorldToWindow() const;
  // The point itself, and any others at which the window repeats what is there.
  std::vector<QPointF> RepeatsOf(QPointF window_point) const;

  // Leaves the camera to the scene again.
  void UseSceneCamera() { moved_ = false; }
  // Shows the whole world, or the whole of what is being followed, upright.
  void Fit();
  // One of the model's targets, or nothing if empty. It starts out fitted.
  void Follow(const std::string& target);
  // In 2D the world point at `anchor` stays there. In 3D the middle of the picture does.
  void Zoom(double factor, QPointF anchor);
  // Pans in 2D and orbits in 3D, so that the world follows the pointer.
  void Drag(QPointF movement);
  // Slides the camera sideways, so that what is at the centre's depth follows the pointer.
  void Pan(QPointF movement);
  // Turns the picture clockwise about its middle.
  void Roll(double degrees);

 private:
  // Window pixels for each pixel of the frame.
  double Magnification() const;
  double UnitsPerWindowPixel() const { return frame_.units_per_pixel() / Magnification(); }
  QPointF Middle() const { return {window_.width() / 2, window_.height() / 2}; }
  // Empty unless the frame repeats the world.
  QRectF RepeatedWorld() const;
  double LeastZoom() const;
  QPointF CentreOf(const v1::Camera& camera) const;
  void MoveCentre(QPointF offset);
  // Whether the frame's centre and scale are relative to the same thing as the camera's.
  bool FrameIsComparable() const { return frame_.camera().follow() == camera_.follow(); }

  std::vector<double> world_size_ = {0, 0};
  QSizeF window_;
  v1::Camera camera_;
  bool moved_ = false;
  v1::Frame frame_;
};

}  // namespace throng::viewer
