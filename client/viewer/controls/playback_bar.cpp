#include "client/viewer/controls/playback_bar.h"

#include <QAction>
#include <QBoxLayout>
#include <QRandomGenerator>
#include <QToolButton>
#include <set>
#include <string>
#include <utility>

#include "client/viewer/look/common_widgets.h"
#include "client/viewer/look/text.h"

namespace throng::viewer {
namespace {

constexpr double kFlatOut = 0;
// New seeds stay short enough to say aloud.
constexpr int kSeedLimit = 1'000'000;

}  // namespace

PlaybackBar::PlaybackBar(ShownSimulation& shown, Menus& menus) {
  const auto add = [&](const char* title, const char* key, std::function<void()> run) {
    return menus.Add({Menu::kSimulation, title, {QKeySequence(key)}, Need::kSteering},
                     std::move(run));
  };
  QAction* play = add("Play or Pause", "Space",
                      [this, &shown] { advancing_ ? shown.Pause() : shown.Play(PickedRate()); });
  QAction* step = add("Step", "S", [&shown] { shown.Step(); });
  QAction* reset = add("Reset", "R", [&shown] { shown.Reset(); });
  add("Reset with a New Seed", "Shift+R",
      [&shown] { shown.Reset(QRandomGenerator::global()->bounded(1, kSeedLimit)); });

  QBoxLayout* row = Row(this);
  play_ = AddButton(*row, theme::Symbol::kPlay, "Play", "Play or pause", play);
  play_->setMinimumWidth(52);
  AddButton(*row, theme::Symbol::kStep, "Step", "Pause and do one step", step);
  AddButton(*row, theme::Symbol::kReset, "Reset", "Start again with the present parameters", reset);

  rate_->setFixedWidth(124);
  rate_->setToolTip("The rate to aim for while playing");
  rate_->setEnabled(false);
  connect(play, &QAction::enabledChanged, rate_, &QWidget::setEnabled);
  rate_->OnPick([this, &shown](const std::string& /*name*/) {
    if (playing_) shown.Play(PickedRate());
  });
  row->addWidget(rate_);
  shown.Subscribe(this);
}

void PlaybackBar::OnSimulation(const v1::Simulation& simulation) {
  const bool playing = simulation.state() == v1::Simulation::STATE_PLAYING;
  const bool advancing = playing || simulation.state() == v1::Simulation::STATE_STEPPING;
  if (std::exchange(advancing_, advancing) != advancing) {
    play_->setIcon(theme::Icon(advancing ? theme::Symbol::kPause : theme::Symbol::kPlay));
  }
  if (!std::exchange(playing_, playing) && playing) server_rate_.reset();
  if (std::exchange(server_rate_, simulation.rate()) != simulation.rate()) {
    OfferRates(simulation.rate());
  }
}

void PlaybackBar::OfferRates(double present) {
  const auto name = [](double rate) { return QString::number(rate, 'g', 17).toStdString(); };
  rate_->clear();
  for (const double rate : std::set<double>{1, 5, 15, 30, 60, 120, 240, 1000, present}) {
    if (rate == kFlatOut) continue;
    rate_->Add(name(rate), FormatNumber(rate) + (rate == 1 ? " step/s" : " steps/s"));
  }
  rate_->Add(name(kFlatOut), "Flat out");
  rate_->Select(name(present));
}

double PlaybackBar::PickedRate() const { return rate_->currentData().toDouble(); }

}  // namespace throng::viewer
