#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "throng/v1/simulation.pb.h"

namespace throng::viewer {

// Something to show, as a command line gives it.
struct Opening {
  bool has_overrides() const { return !preset.empty() || seed || !assignments.empty(); }

  // A model's name, or the path of a scene, a picture, a checkpoint, a recording or a model's
  // folder. On connecting it may also be a simulation's name, or empty for whatever there is.
  std::string name;
  std::string preset;
  std::optional<uint64_t> seed;
  // Parameter keys, with their values as typed.
  std::vector<std::pair<std::string, std::string>> assignments;
};

// The file or folder that a simulation was opened from.
struct Origin {
  // With an absolute path.
  Opening source;
  // Whether it is a .throng file, whose start cannot be altered.
  bool saved_state = false;
  // The simulation as it was then.
  v1::Simulation opened;
  // The parameters that its keyframes move, by name.
  std::set<std::string> animated;
};

}  // namespace throng::viewer
