#pragma once

#include <QWidget>
#include <string>
#include <vector>

#include "client/viewer/link/server_connection.h"
#include "client/viewer/link/shown_simulation.h"
#include "client/viewer/look/theme.h"

namespace throng::viewer {

// Picks what to show: the simulation, the model and its preset.
class SceneBar : public QWidget, private ConnectionListener, private SimulationListener {
 public:
  SceneBar(ServerConnection& connection, ShownSimulation& shown);

 private:
  void OnStatus() override;
  void OnJoined(const v1::Model& /*model*/, bool /*again*/) override { presets_.clear(); }
  void OnSimulation(const v1::Simulation& /*simulation*/) override { Refresh(); }
  void OnListing(const std::vector<v1::Simulation>& simulations) override;
  void OnRefused(const std::string& /*reason*/) override { Refresh(); }
  void OfferPresets(const std::string& in_use);
  void Refresh();

  const ServerConnection& connection_;
  const ShownSimulation& shown_;
  theme::Picker* simulation_ = new theme::Picker("Simulation");
  theme::Picker* model_ = new theme::Picker("Model");
  theme::Picker* preset_ = new theme::Picker("Preset");
  // Refilling an open list would move its highlight, so these say what the lists hold.
  std::vector<std::string> listed_;
  std::vector<std::string> offered_;
  std::vector<std::string> presets_;
};

}  // namespace throng::viewer
