#include "client/viewer/logic/presets.h"

#include <algorithm>

namespace throng::viewer {

std::string StartingPreset(const v1::Model& model, bool software_device) {
  if (software_device && !model.software_preset().empty()) return model.software_preset();
  return model.viewer_preset().empty() ? "default" : model.viewer_preset();
}

bool HasLightVersions(const v1::Model& model) {
  return std::ranges::any_of(
      model.presets(), [](const v1::Preset& preset) { return !preset.light_version_of().empty(); });
}

std::vector<v1::Preset> PresetsAs(const v1::Model& model, bool light) {
  return PresetsAround(model, light, "");
}

std::vector<v1::Preset> PresetsAround(const v1::Model& model, bool light,
                                      const std::string& in_use) {
  std::vector<v1::Preset> offered;
  for (const v1::Preset& full : model.presets()) {
    if (!full.light_version_of().empty()) continue;
    std::vector<v1::Preset> versions = {full};
    for (const v1::Preset& other : model.presets()) {
      if (other.light_version_of() == full.name()) versions.push_back(other);
    }
    if (std::ranges::count(versions, in_use, &v1::Preset::name) > 0) {
      offered.insert(offered.end(), versions.begin(), versions.end());
    } else {
      offered.push_back(light ? versions.back() : full);
    }
  }
  return offered;
}

}  // namespace throng::viewer
