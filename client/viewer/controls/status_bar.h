#pragma once

#include <QElapsedTimer>
#include <QTimer>
#include <QWidget>
#include <cstdint>

#include "client/viewer/link/server_connection.h"
#include "client/viewer/link/shown_simulation.h"

class QBoxLayout;
class QLabel;

namespace throng::viewer {

// The state of the link, the device, the step, and how fast steps, frames and bytes come.
class StatusBar : public QWidget, private SimulationListener {
 public:
  StatusBar(const ServerConnection& connection, ShownSimulation& shown);

  // A place for a feature's own few words. It starts hidden.
  QLabel* AddBadge(const QString& name, const char* role);
  // A frame has reached the screen.
  void CountFrame() { ++tally_.frames; }

 private:
  struct Tally {
    uint64_t steps = 0;
    uint64_t frames = 0;
    uint64_t bytes = 0;
  };

  void OnStatus() override;
  void OnJoined(const v1::Model& model, bool again) override;
  void OnPicture(const std::shared_ptr<const client::Picture>& picture) override;
  void ShowStep(uint64_t step);
  void ShowRates();

  const ServerConnection& connection_;
  const ShownSimulation& shown_;
  QBoxLayout* badges_;
  QLabel* state_;
  QLabel* server_;
  QLabel* activity_;
  QLabel* watch_only_;
  QLabel* software_;
  QLabel* step_label_;
  QLabel* step_rate_;
  QLabel* frame_rate_;
  QLabel* bit_rate_;
  uint64_t step_ = 0;
  Tally tally_;
  QElapsedTimer tally_age_;
  QTimer timer_;
};

}  // namespace throng::viewer
