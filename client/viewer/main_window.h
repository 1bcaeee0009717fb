#pragma once

#include <QWidget>
#include <memory>
#include <string>
#include <vector>

#include "client/viewer/remote.h"
#include "client/viewer/server_calls.h"

class QScrollArea;

namespace throng::viewer {

class Canvas;
class Notice;
class ParameterPanel;
class PointerBar;
class SceneBar;
class StatsPanel;
class StatusBar;
class TransportBar;

// Lays out the widgets, and wires them to the server. They know neither it nor one another.
class MainWindow : public QWidget, private Remote::Listener {
 public:
  // Shows the greeting's simulation, or else starts one of the first model. The connection must
  // outlive the window.
  MainWindow(const client::Connection& connection, Greeting greeting);
  ~MainWindow() override;

 private:
  QWidget* MakeTopBar();
  QWidget* MakeStage();
  QWidget* MakeSidebar();
  void PickModel(const std::string& name);
  void PickPreset(const std::string& name);
  void EnableSteering(bool enabled);

  void OnJoined(const v1::Model& model) override;
  void OnSimulation(const v1::Simulation& simulation) override;
  void OnPicture(std::shared_ptr<const client::Picture> picture) override;
  void OnStats(const v1::StatsRow& row) override;
  void OnListing(const std::vector<v1::Simulation>& simulations) override;
  void OnRefused(const std::string& reason) override;
  void OnLost(bool deleted, const std::string& reason) override;

  const Greeting greeting_;
  Remote remote_;
  // Empty while none is shown.
  v1::Simulation simulation_;

  SceneBar* scene_bar_ = nullptr;
  TransportBar* transport_bar_ = nullptr;
  Canvas* canvas_ = nullptr;
  Notice* notice_ = nullptr;
  PointerBar* pointer_bar_ = nullptr;
  QWidget* sidebar_ = nullptr;
  QScrollArea* scroller_ = nullptr;
  ParameterPanel* parameters_ = nullptr;
  StatsPanel* stats_ = nullptr;
  StatusBar* status_bar_ = nullptr;
};

}  // namespace throng::viewer
