#pragma once

#include <QImage>
#include <QTimer>
#include <QWidget>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "client/viewer/picture/viewport.h"
#include "throng/v1/scene.pb.h"
#include "throng/v1/simulation.pb.h"

class QBoxLayout;
class QGridLayout;
class QPainter;

namespace throng::client {
struct Picture;
}

namespace throng::viewer {

// Shares the picture's pixels, so it must not outlive it.
QImage ImageOf(const client::Picture& picture);

// Shows the picture, and turns the mouse into camera moves and pointer tools.
class Canvas : public QWidget {
 public:
  struct Actions {
    std::function<void(const v1::View&)> set_view;
    std::function<void(const v1::Pointer&)> set_pointer;
    // A frame has reached the screen.
    std::function<void(const client::Picture&)> acknowledge;
  };

  // Where a widget can stand over the picture. At the bottom left, later ones stand lower.
  enum class Place { kTop, kBottomLeft, kBottomRight };

  explicit Canvas(Actions actions);

  const Viewport& viewport() const { return viewport_; }
  // Null until the first has come.
  const std::shared_ptr<const client::Picture>& picture() const { return picture_; }
  // Its size on the screen, in device pixels.
  QSize pixel_size() const { return size() * devicePixelRatioF(); }

  // Features extend the canvas through these four.
  void AddOverlay(QWidget* widget, Place place);
  // Paints over the picture, in window coordinates. Called only while there is a picture.
  void AddPainter(std::function<void(QPainter&)> paint) { painters_.push_back(std::move(paint)); }
  // Hears of a left click that neither used a tool nor moved the camera.
  void AddClickHandler(std::function<void(QPointF)> handle) {
    click_handlers_.push_back(std::move(handle));
  }
  // Amends each view before it is asked for.
  void AddViewFilter(std::function<void(v1::View&)> amend) {
    view_filters_.push_back(std::move(amend));
  }
  // Asks for the view again, as when a filter has changed its mind.
  void RequestView();

  // A software device is asked for smaller pictures, and fewer.
  void SetSoftwareDevice(bool software) { software_device_ = software; }
  // A stale picture is dimmed. The text stands in while there is no picture at all.
  void SetStatus(bool stale, const QString& waiting_text);

  // Forgets the picture and the camera, ready for another simulation.
  void Clear();
  void SetWorld(const v1::Simulation& simulation);
  void ShowPicture(std::shared_ptr<const client::Picture> picture);
  // With an empty name, dragging with that button moves the camera.
  void SetTool(Qt::MouseButton button, const std::string& tool);
  void Fit();
  void Follow(const std::string& target);
  void UseSceneCamera();
  // By notches of a mouse wheel, about a point of the window.
  void Zoom(double notches, QPointF anchor);
  // Clockwise.
  void Roll(double degrees);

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
    std::string tool;    // Empty while it moves the camera.
    bool pans = false;   // Instead of orbiting, in 3D.
    bool rolls = false;  // Instead of either.
    QPointF position;
    QPointF wrapping;    // Of the copy of the world that the tool was last in.
    bool moved = false;  // By more than a click does.
  };

  void SendPointer(const std::string& tool);
  void UpdateCursor();

  const Actions actions_;
  QGridLayout* overlays_;
  QBoxLayout* bottom_left_;
  std::vector<std::function<void(QPainter&)>> painters_;
  std::vector<std::function<void(QPointF)>> click_handlers_;
  std::vector<std::function<void(v1::View&)>> view_filters_;
  bool software_device_ = false;
  bool stale_ = false;
  QString waiting_text_;
  Viewport viewport_;
  std::shared_ptr<const client::Picture> picture_;
  bool acknowledged_ = true;
  std::map<Qt::MouseButton, std::string> tools_;
  Drag drag_;
  QTimer resize_timer_;
  double requested_pixel_ratio_ = 0;
};

}  // namespace throng::viewer
