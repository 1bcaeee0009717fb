// Says how far a scene or recording has got, and whether it still matches the run that was
// recorded.
#include <QAction>
#include <QLabel>
#include <algorithm>
#include <utility>

#include "client/viewer/features/feature.h"
#include "client/viewer/link/calls.h"
#include "client/viewer/look/text.h"
#include "client/viewer/look/theme.h"

namespace throng::viewer {
namespace {

QString Divergence(const v1::Replay& replay) {
  const QString step = FormatNumber(replay.diverged_step());
  return replay.has_matched_step()
             ? "between steps " + FormatNumber(replay.matched_step()) + " and " + step
             : "by step " + step;
}

// What would explain a divergence.
QString Provenance(const v1::Replay& replay) {
  if (replay.results_corrected()) return "Throng's results were corrected since it was recorded.";
  const QString device = QString::fromStdString(replay.recorded_on());
  return device.isEmpty() ? "" : "It was recorded on " + device + ".";
}

class Replay : public Feature, private ConnectionListener, private SimulationListener {
 public:
  explicit Replay(const Workbench& bench)
      : Feature(bench),
        badge_(bench.status.AddBadge("replay", "")),
        finish_(bench.menus.Add({Menu::kSimulation, "Run to the Scene's End", {Qt::Key_E}},
                                [this] { RunToEnd(); })) {
    finish_->setEnabled(false);
    bench.connection.Subscribe(this);
    bench.shown.Subscribe(this);
  }

 private:
  void OnStatus() override { Show(v1::Simulation(latest_)); }
  void OnJoined(const v1::Model& /*model*/, bool /*again*/) override { warned_ = false; }
  void OnSimulation(const v1::Simulation& simulation) override { Show(simulation); }

  // The stream describes a simulation only when someone changes it.
  void OnListing(const std::vector<v1::Simulation>& simulations) override {
    const auto shown =
        std::ranges::find(simulations, bench_.shown.simulation().name(), &v1::Simulation::name);
    if (shown != simulations.end()) Show(*shown);
  }

  void Show(const v1::Simulation& simulation) {
    latest_ = simulation;
    const v1::Replay& replay = simulation.replay();
    const bool unfinished = simulation.steps_left() > 0;
    finish_->setEnabled(bench_.shown.steerable() && unfinished);
    badge_->setVisible(bench_.shown.live() && (simulation.has_replay() || unfinished));

    QStringList parts;
    if (replay.has_diverged_step()) {
      parts << "Replay diverged " + Divergence(replay);
    } else if (simulation.has_replay()) {
      const uint64_t matched = replay.hashes_matched();
      parts << "Replay: " + FormatNumber(matched) +
                   (matched == 1 ? " hash matches" : " hashes match");
    }
    if (unfinished) parts << FormatNumber(simulation.steps_left()) + " steps to go";
    badge_->setText(parts.join(", "));
    theme::SetRole(badge_, replay.has_diverged_step() ? "alarm"
                           : simulation.has_replay()  ? "good"
                                                      : "dim");
    const QString provenance = Provenance(replay);
    badge_->setToolTip(PlainTooltip(provenance));

    if (replay.has_diverged_step() && !std::exchange(warned_, true)) {
      bench_.notice.Warn(
          ("The replay parted from the recorded run " + Divergence(replay) + ".\n" + provenance)
              .trimmed());
    }
  }

  void RunToEnd() {
    bench_.connection.Run(
        Lane::kIdle,
        [name = bench_.shown.simulation().name()](const client::Remote& remote) -> Then {
          calls::Pause(remote, name);
          calls::Step(remote, name, calls::Describe(remote, name).simulation.steps_left());
          return {};
        });
  }

  QLabel* badge_;
  QAction* finish_;
  v1::Simulation latest_;
  bool warned_ = false;
};

}  // namespace

void AddReplay(const Workbench& bench) { new Replay(bench); }

}  // namespace throng::viewer
