#pragma once

#include <memory>
#include <string>

#include "server/engine/simulation.h"

namespace throng::engine {

// The first mistake that a checked model's kernels have reported since the last reset. See
// shaders/lib/checks.glsl.
class Mistake {
 public:
  static void Declare(Layout& layout);

  Mistake(const Simulation& simulation, gpu::CommandList& commands);

  // Empty if there is none. Ask once the command list has run.
  std::string Describe() const;

 private:
  std::shared_ptr<const Program> program_;
  gpu::Buffer report_;
};

}  // namespace throng::engine
