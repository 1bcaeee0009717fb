#pragma once

#include <functional>
#include <string>
#include <vector>

#include "server/engine/simulation.h"

namespace throng::engine {

// A user's file, parsed and ready to go into a simulation.
struct InputFile {
  // Call it once. Throws Error that says where in the file the fault lies.
  std::function<void(Simulation&, gpu::CommandList&)> apply;
  std::vector<std::string> warnings;
};

// Slow for a large file, so keep it off the GPU thread. Throws Error.
InputFile ParseInput(const Program& program, const std::string& input, std::string bytes,
                     const std::string& file_name, const std::string& path = {});

}  // namespace throng::engine
