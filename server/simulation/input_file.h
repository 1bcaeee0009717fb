#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "server/simulation/simulation.h"

namespace throng::engine {

// A user's file, parsed and ready to go into a simulation.
struct InputFile {
  // Throws Error that says where in the file the fault lies.
  Edit apply;
  std::vector<std::string> warnings;
  // After `apply`: whether the file was probably meant otherwise.
  std::function<std::optional<v1::ReadingAdvice>(const Simulation&)> advise;
};

// `source` has the input's name, the file's name and path, and how to read it. Slow for a large
// file, so keep it off the GPU thread. Throws Error.
InputFile ParseInput(const Program& program, const v1::GivenInput& source, std::string bytes);

}  // namespace throng::engine
