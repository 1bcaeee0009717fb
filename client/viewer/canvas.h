#pragma once

#include <QTimer>
#include <QWidget>
#include <functional>
#include <map>
#include <memory>
#include <string>

#include "client/lib/frame_decoder.h"
#include "client/viewer/viewport.h"
#include "throng/v1/scene.pb.h"
#include "throng/v1/simulation.pb.h"

namespace throng::viewer {

// Shows the picture, and turns the mouse into camera moves and pointer tools.
class Canvas : public QWidget {
 public:
  struct Actions {
    std::function<void(const v1::View&)> set_view;
    std::function<void(const v1::Pointer&)> set_pointer;
    // A frame has reached the screen.
    std::function<void(uint64_t sequence)> acknowledge;
  };

  Canvas(bool software_device, Actions actions);

  const Viewport& viewport() const { return viewport_; }

  // Forgets the picture and the camera, ready for another simulation.
  void Clear();
  void SetWorld(const v1::Simulation& simulation);
  void ShowPicture(std::shared_ptr<const client::Picture> picture);
  // With an empty name, dragging with that button moves the camera.
  void SetTool(Qt::MouseButton button, const std::string& tool);
  void Fit();
  void Follow(const std::string& target);

 protected:
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;

 private:
  struct Drag {
    Qt::MouseButton button = Qt::NoButton;
    std::string tool;   // Empty while it moves the camera.
    bool pans = false;  // Instead of orbiting, in 3D.
    QPointF position;
  };

  void RequestView();
  void SendPointer(const std::string& tool);
  void UpdateCursor();

  const bool software_device_;
  const Actions actions_;
  Viewport viewport_;
  std::shared_ptr<const client::Picture> picture_;
  bool acknowledged_ = true;
  std::map<Qt::MouseButton, std::string> tools_;
  Drag drag_;
  QTimer resize_timer_;
  double requested_pixel_ratio_ = 0;
};

}  // namespace throng::viewer
