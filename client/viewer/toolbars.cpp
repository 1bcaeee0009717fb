#include "client/viewer/toolbars.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPainter>
#include <QShortcut>
#include <QToolButton>
#include <algorithm>
#include <set>
#include <utility>

#include "client/viewer/text.h"

namespace throng::viewer {
namespace {

constexpr double kFlatOut = 0;
// Of each kind of target. A list of every agent would be no use.
constexpr double kMostOffered = 8;

QBoxLayout* Row(QWidget* parent) {
  auto* row = new QHBoxLayout(parent);
  row->setContentsMargins({});
  row->setSpacing(6);
  return row;
}

void AddLabelled(QBoxLayout& row, theme::Picker* picker, int width) {
  picker->setFixedWidth(width);
  row.addWidget(PlainLabel(picker->objectName(), "dim"));
  row.addWidget(picker);
  row.addSpacing(8);
}

QToolButton* AddButton(QBoxLayout& row, theme::Symbol symbol, const QString& name,
                       const QString& help, Qt::Key key, std::function<void()> action) {
  const QKeySequence shortcut(key);
  QToolButton* button = theme::IconButton(symbol, name, help + " (" + shortcut.toString() + ")");
  // The button's own shortcut would wait for an animation, and drop presses that come during it.
  QObject::connect(new QShortcut(shortcut, button), &QShortcut::activated, button,
                   &QToolButton::click);
  QObject::connect(button, &QToolButton::clicked, button, std::move(action));
  row.addWidget(button);
  return button;
}

// One line of plain text that gives way, with an ellipsis, when room is short.
class ElidedLabel : public QLabel {
 public:
  ElidedLabel() {
    setTextFormat(Qt::PlainText);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  }

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    painter.setPen(isEnabled() ? theme::kDim : theme::kFaint);
    painter.drawText(rect(), Qt::AlignVCenter,
                     fontMetrics().elidedText(text(), Qt::ElideRight, width()));
  }
};

}  // namespace

SceneBar::SceneBar(const std::vector<v1::Model>& models, const Actions& actions) {
  for (const v1::Model& model : models) {
    model_->Add(model.name(), QString::fromStdString(model.title()), model.summary());
  }
  model_->setToolTip("Show a simulation of this model, starting one if there is none");
  preset_->setToolTip("Apply a preset and reset");
  simulation_->setToolTip("Show another of the server's simulations");
  model_->OnPick(actions.pick_model);
  preset_->OnPick(actions.pick_preset);
  simulation_->OnPick(actions.pick_simulation);

  QBoxLayout* row = Row(this);
  for (theme::Picker* picker : {simulation_, model_, preset_}) {
    picker->setPlaceholderText("None");
    AddLabelled(*row, picker, 132);
  }
  Show({});
}

void SceneBar::SetModel(const v1::Model& model) {
  preset_->clear();
  for (const v1::Preset& preset : model.presets()) {
    preset_->Add(preset.name(), Humanise(preset.name()), preset.help());
  }
}

void SceneBar::SetListing(const std::vector<v1::Simulation>& simulations) {
  // Refilling an open list would move its highlight.
  if (std::ranges::equal(simulations, listed_, {}, &v1::Simulation::name)) return;
  listed_.clear();
  simulation_->clear();
  for (const v1::Simulation& simulation : simulations) {
    listed_.push_back(simulation.name());
    simulation_->Add(simulation.name(), QString::fromStdString(simulation.name()),
                     simulation.model());
  }
  simulation_->Select(shown_);
}

void SceneBar::Show(const v1::Simulation& simulation) {
  shown_ = simulation.name();
  simulation_->Select(shown_);
  model_->Select(simulation.model());
  const bool by_default = !shown_.empty() && simulation.preset().empty();
  preset_->Select(by_default ? "default" : simulation.preset());
  preset_->setEnabled(!shown_.empty());
}

TransportBar::TransportBar(const Actions& actions) {
  QBoxLayout* row = Row(this);
  play_ = AddButton(*row, theme::Symbol::kPlay, "Play", "Play or pause", Qt::Key_Space,
                    [this, actions] { playing_ ? actions.pause() : actions.play(PickedRate()); });
  play_->setMinimumWidth(52);
  AddButton(*row, theme::Symbol::kStep, "Step", "Pause and do one step", Qt::Key_S, actions.step);
  AddButton(*row, theme::Symbol::kReset, "Reset", "Start again with the present parameters",
            Qt::Key_R, actions.reset);

  rate_->setFixedWidth(124);
  rate_->setToolTip("The rate to aim for while playing");
  rate_->OnPick([this, actions](const std::string& /*name*/) {
    if (playing_) actions.play(PickedRate());
  });
  row->addWidget(rate_);
}

void TransportBar::Show(const v1::Simulation& simulation) {
  const bool playing = simulation.state() == v1::Simulation::STATE_PLAYING;
  if (std::exchange(playing_, playing) != playing) {
    play_->setIcon(theme::Icon(playing ? theme::Symbol::kPause : theme::Symbol::kPlay));
    if (playing) server_rate_.reset();
  }
  if (std::exchange(server_rate_, simulation.rate()) != simulation.rate()) {
    OfferRates(simulation.rate());
  }
}

void TransportBar::OfferRates(double present) {
  const auto name = [](double rate) { return QString::number(rate, 'g', 17).toStdString(); };
  rate_->clear();
  for (const double rate : std::set<double>{1, 5, 15, 30, 60, 120, 240, 1000, present}) {
    if (rate == kFlatOut) continue;
    rate_->Add(name(rate), FormatNumber(rate) + (rate == 1 ? " step/s" : " steps/s"));
  }
  rate_->Add(name(kFlatOut), "Flat out");
  rate_->Select(name(present));
}

double TransportBar::PickedRate() const { return rate_->currentData().toDouble(); }

PointerBar::PointerBar(Actions actions)
    : actions_(std::move(actions)),
      pickers_{{Qt::LeftButton, new theme::Picker("Left button")},
               {Qt::RightButton, new theme::Picker("Right button")}},
      help_(new ElidedLabel) {
  QBoxLayout* row = Row(this);
  row->setContentsMargins(12, 6, 12, 6);
  for (const auto& [button, picker] : pickers_) {
    picker->OnPick([this, picked = button](const std::string& tool) { Assign(picked, tool); });
    AddLabelled(*row, picker, 104);
  }
  row->addWidget(help_, 1);
  follow_->setFixedWidth(150);
  follow_->OnPick(actions_.follow);
  row->addWidget(follow_);
  AddButton(*row, theme::Symbol::kFit, "Fit", "Show the whole world", Qt::Key_F, actions_.fit);
}

void PointerBar::SetModel(const v1::Model& model) {
  // A point of a 3D picture names no point of the world, so tools have nothing to act on there.
  const bool flat = model.dimensions() != 3;
  const std::string camera_help = flat ? "Drag to pan, and scroll to zoom. Shift-drag always pans."
                                       : "Drag to orbit, right-drag to pan, and scroll to zoom.";
  help_by_tool_ = {{"", QString::fromStdString(camera_help)}};

  // Left comes last, so that its help is the one left showing.
  for (const auto& [button, start] : {std::pair(Qt::RightButton, v1::Tool::BUTTON_RIGHT),
                                      std::pair(Qt::LeftButton, v1::Tool::BUTTON_LEFT)}) {
    theme::Picker* picker = pickers_[button];
    picker->clear();
    picker->Add("", flat || button == Qt::RightButton ? "Pan" : "Orbit", camera_help);
    std::string assigned;
    for (const v1::Tool& tool : model.tools()) {
      if (!flat) break;
      picker->Add(tool.name(), Humanise(tool.name()), tool.help());
      help_by_tool_[tool.name()] = QString::fromStdString(tool.help());
      if (assigned.empty() && tool.button() == start) assigned = tool.name();
    }
    Assign(button, assigned);
  }

  targets_.assign(model.targets().begin(), model.targets().end());
  offered_counts_.clear();
  follow_->clear();
  follow_->setVisible(!targets_.empty());
}

void PointerBar::Show(const v1::Simulation& simulation) {
  std::vector<int> counts;
  for (const v1::Target& target : targets_) {
    const auto count = simulation.params().find(target.count());
    const bool single = count == simulation.params().end();
    counts.push_back(
        single ? 1 : static_cast<int>(std::min(count->second.number_value(), kMostOffered)));
  }
  if (std::exchange(offered_counts_, counts) == counts) return;

  const std::string followed = follow_->selected();
  follow_->clear();
  follow_->Add("", "Follow nothing");
  for (std::size_t kind = 0; kind < targets_.size(); ++kind) {
    const v1::Target& target = targets_[kind];
    for (int index = 0; index < counts[kind]; ++index) {
      const std::string name =
          target.name() + (target.count().empty() ? "" : "." + std::to_string(index));
      follow_->Add(name, "Follow " + QString::fromStdString(name).replace('.', ' '), target.help());
    }
  }
  follow_->Select(followed);
  if (follow_->currentIndex() < 0) {
    follow_->Select("");
    actions_.follow("");
  }
}

void PointerBar::Assign(Qt::MouseButton button, const std::string& tool) {
  const QString& help = help_by_tool_[tool];
  pickers_[button]->Select(tool);
  pickers_[button]->setToolTip(PlainTooltip(help));
  help_->setText(help);
  actions_.set_tool(button, tool);
}

}  // namespace throng::viewer
