#include "server/simulation/overrides.h"

#include <iterator>
#include <utility>

#include "server/base/name_lookup.h"
#include "server/manifest/state_schema.h"
#include "server/program/scene_errors.h"
#include "server/simulation/stored_look.h"

namespace throng::engine {
namespace {

template <typename Map>
void EraseCovered(Map& map, std::string_view key) {
  for (auto entry = map.begin(); entry != map.end();) {
    entry = Covers(key, entry->first) ? map.erase(entry) : std::next(entry);
  }
}

}  // namespace

bool Covers(std::string_view key, std::string_view other) {
  return other.starts_with(key) && (other.size() == key.size() || other[key.size()] == '.');
}

void Override(model::Values& values, const model::Values& overrides) {
  for (const auto& [key, value] : overrides) EraseCovered(values, key);
  values.insert(overrides.begin(), overrides.end());
}

v1::Scene WithOverrides(v1::Scene scene, const model::Values& overrides, const v1::Model& model) {
  KeepStoredLook(scene, model);
  // A scene may list the values that an override scales.
  const auto scales = [&](const v1::Parameter& parameter) {
    return !parameter.scales().empty() && overrides.contains(parameter.name());
  };
  if (std::ranges::any_of(model.parameters(), scales)) {
    Override(*scene.mutable_params(), ParametersOf(scene, model).ScaledBy(overrides));
  }
  Override(*scene.mutable_params(), overrides);
  for (const auto& [key, value] : overrides)
    EraseCovered(*scene.mutable_origins(), "params." + key);
  return scene;
}

v1::Scene AwaitingAgents(v1::Scene scene, model::Values overrides, const v1::Model& model) {
  auto& inputs = *scene.mutable_inputs();
  const auto awaited = [&](const v1::AgentKind& kind) { return inputs.contains(kind.name()); };
  if (std::ranges::none_of(model.kinds(), awaited) && FindNamed(model.kinds(), model::kAgents)) {
    inputs[model::kAgents].set_string_value("");
  }
  for (const v1::AgentKind& kind : model.kinds()) {
    if (!awaited(kind)) continue;
    overrides[kind.name()].set_number_value(GetNamed(model.parameters(), kind.name(), "").min(0));
  }
  return WithOverrides(std::move(scene), overrides, model);
}

model::Parameters ParametersOf(const v1::Scene& scene, const v1::Model& model) {
  const auto preset =
      Blaming(scene, "preset", [&] { return model::Parameters(model, scene.preset()); });
  return WithBlame(preset, scene.params(), scene, "params");
}

}  // namespace throng::engine
