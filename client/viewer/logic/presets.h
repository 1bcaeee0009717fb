#pragma once

#include <string>
#include <vector>

#include "throng/v1/model.pb.h"

// Which of a model's presets to offer. One may have a light version, for a machine with no GPU.
namespace throng::viewer {

// The one that a viewer starts the model from.
std::string StartingPreset(const v1::Model& model, bool software_device);

bool HasLightVersions(const v1::Model& model);
// One version of each preset: the light one if that is wanted and exists, or else the full one.
std::vector<v1::Preset> PresetsAs(const v1::Model& model, bool light);
// The same, but with every version of the preset that is in use.
std::vector<v1::Preset> PresetsAround(const v1::Model& model, bool light,
                                      const std::string& in_use);

}  // namespace throng::viewer
