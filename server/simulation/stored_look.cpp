#include "server/simulation/stored_look.h"

#include <string>

#include "server/base/name_lookup.h"
#include "server/manifest/darkroom.h"

namespace throng::engine {
namespace {

// A scene has no version. But Throng names the preset and lists every parameter, and a model has
// gained only a few since.
bool PredatesDarkroom(const v1::Scene& scene, const v1::Model& model) {
  int own = 0;
  int listed = 0;
  for (const v1::Parameter& parameter : model.parameters()) {
    const std::string key = model::KeysOf(model, parameter.name(), parameter.per()).front();
    const bool is_listed = scene.params().contains(key);
    if (parameter.group() == model::kDarkroomGroup) {
      if (is_listed) return false;
    } else {
      ++own;
      listed += is_listed ? 1 : 0;
    }
  }
  return !scene.preset().empty() && 4 * listed > 3 * own;
}

}  // namespace

model::Values KeepStoredLook(v1::Scene& scene, const v1::Model& model) {
  model::Values look;
  if (!PredatesDarkroom(scene, model)) return look;
  const auto offered = [&](const char* name) {
    const v1::Parameter* parameter = FindNamed(model.parameters(), name);
    return parameter && parameter->group() == model::kDarkroomGroup;
  };
  if (offered("tile")) look["tile"].set_bool_value(false);
  if (offered("ground_shading")) look["ground_shading"].set_string_value("on");
  scene.mutable_params()->insert(look.begin(), look.end());
  // A preset sets every parameter anew.
  for (v1::Command& command : *scene.mutable_commands()) {
    if (command.parameters().preset().empty()) continue;
    command.mutable_parameters()->mutable_params()->insert(look.begin(), look.end());
  }
  return look;
}

}  // namespace throng::engine
