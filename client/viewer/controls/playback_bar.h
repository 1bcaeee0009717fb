#pragma once

#include <QWidget>
#include <optional>

#include "client/viewer/controls/menus.h"
#include "client/viewer/link/shown_simulation.h"
#include "client/viewer/look/theme.h"

namespace throng::viewer {

// Play, pause, step, reset and rate.
class PlaybackBar : public QWidget, private SimulationListener {
 public:
  PlaybackBar(ShownSimulation& shown, Menus& menus);

 private:
  void OnSimulation(const v1::Simulation& simulation) override;
  void OfferRates(double present);
  double PickedRate() const;

  QToolButton* play_;
  theme::Picker* rate_ = new theme::Picker("Rate");
  bool playing_ = false;
  // By playing, or by a long Step call.
  bool advancing_ = false;
  // The API sets a rate only by playing, so one picked during a pause waits in the picker, and
  // only a change of the server's own rate replaces it.
  std::optional<double> server_rate_;
};

}  // namespace throng::viewer
