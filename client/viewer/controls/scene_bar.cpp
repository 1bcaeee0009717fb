#include "client/viewer/controls/scene_bar.h"

#include <QBoxLayout>
#include <algorithm>
#include <functional>

#include "client/viewer/logic/presets.h"
#include "client/viewer/look/common_widgets.h"
#include "client/viewer/look/text.h"

namespace throng::viewer {
namespace {

constexpr int kPickerWidth = 132;
constexpr int kWidestPicker = 200;

}  // namespace

SceneBar::SceneBar(ServerConnection& connection, ShownSimulation& shown)
    : connection_(connection), shown_(shown) {
  simulation_->setToolTip("Show another of the server's simulations");
  model_->setToolTip("Show a simulation of this model, starting one if there is none");
  preset_->setToolTip("Apply a preset and reset");
  simulation_->OnPick(std::bind_front(&ShownSimulation::Join, &shown));
  model_->OnPick(std::bind_front(&ShownSimulation::JoinModel, &shown));
  preset_->OnPick(std::bind_front(&ShownSimulation::PickPreset, &shown));

  QBoxLayout* row = Row(this);
  for (theme::Picker* picker : {simulation_, model_, preset_}) {
    picker->setPlaceholderText("None");
    AddLabelled(*row, picker, kPickerWidth);
  }
  connection.Subscribe(this);
  shown.Subscribe(this);
  Refresh();
}

void SceneBar::OnStatus() {
  const std::vector<v1::Model>& models = connection_.server().models;
  if (!std::ranges::equal(models, offered_, {}, &v1::Model::name)) {
    offered_.clear();
    model_->clear();
    for (const v1::Model& model : models) {
      offered_.push_back(model.name());
      model_->Add(model.name(), QString::fromStdString(model.title()), model.summary());
    }
  }
  Refresh();
}

void SceneBar::OfferPresets(const std::string& in_use) {
  const bool software = connection_.server().info.device().software();
  const std::vector<v1::Preset> presets = PresetsAround(shown_.model(), software, in_use);
  if (std::ranges::equal(presets, presets_, {}, &v1::Preset::name)) return;
  presets_.clear();
  preset_->clear();
  for (const v1::Preset& preset : presets) {
    presets_.push_back(preset.name());
    preset_->Add(preset.name(), Humanise(preset.name()), preset.help());
  }
}

void SceneBar::OnListing(const std::vector<v1::Simulation>& simulations) {
  if (std::ranges::equal(simulations, listed_, {}, &v1::Simulation::name)) return;
  listed_.clear();
  simulation_->clear();
  for (const v1::Simulation& simulation : simulations) {
    listed_.push_back(simulation.name());
    simulation_->Add(simulation.name(), QString::fromStdString(simulation.name()),
                     simulation.model());
  }
  Refresh();
}

void SceneBar::Refresh() {
  // What was shown stays named during an outage, as it is expected back.
  const bool live = shown_.live() || connection_.reconnecting();
  const bool in_control = connection_.in_control();
  const v1::Simulation& named = live ? shown_.simulation() : v1::Simulation::default_instance();
  // A model from a folder is not among the server's.
  model_->setPlaceholderText(live ? QString::fromStdString(shown_.model().title()) : "None");
  simulation_->Select(named.name());
  model_->Select(named.model());
  const std::string preset =
      !named.name().empty() && named.preset().empty() ? "default" : named.preset();
  OfferPresets(preset);
  preset_->Select(preset);
  for (theme::Picker* picker : {model_, preset_}) picker->FitText(kPickerWidth, kWidestPicker);
  simulation_->setEnabled(connection_.online());
  model_->setEnabled(in_control);
  preset_->setEnabled(in_control && live);
}

}  // namespace throng::viewer
