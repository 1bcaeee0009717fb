#include "client/viewer/logic/darkroom.h"

#include <algorithm>

#include "client/lib/calls/model_parts.h"
#include "client/viewer/logic/parameters.h"

namespace throng::viewer {

std::string RampKey(int index) { return "ramp_" + std::to_string(index + 1); }

std::vector<const v1::Parameter*> RampParameters(const v1::Model& model) {
  std::vector parts = {FindParameter(model, kRampCount)};
  for (int index = 0; index < kMostRampColours; ++index) {
    parts.push_back(FindParameter(model, RampKey(index)));
  }
  const auto fits = [](const v1::Parameter* part) {
    return part != nullptr && client::IsDarkrooms(*part);
  };
  if (!std::ranges::all_of(parts, fits)) parts.clear();
  return parts;
}

}  // namespace throng::viewer
