#pragma once

#include <vector>

#include "server/manifest/kinds.h"
#include "server/program/program.h"

namespace throng::engine {

// What each stage of the darkroom works from. A stage holds nothing else, and is made as needed.
class Stage {
 public:
  Stage(const Program& program, const Darkroom& darkroom)
      : program_(program), darkroom_(darkroom) {}

 protected:
  // For a file of shaders/engine/darkroom/.
  gpu::Kernel KernelOf(const std::string& file, Macros macros = {},
                       const model::AgentSet* set = nullptr) const {
    return program_.late_kernels.Get("darkroom/" + file, std::move(macros), set);
  }

  // The same, for one that reads or writes the exposure.
  gpu::Kernel ExposureKernel(const std::string& file, Macros macros) const {
    if (darkroom_.rough) macros["ROUGH_"] = "1";
    return KernelOf(file, std::move(macros));
  }

  const v1::AgentKind& KindOf(const model::AgentSet& set) const {
    return program_.description().kinds(static_cast<int>(set.number));
  }
  v1::DataType point_type() const { return model::PointType(program_.description().dimensions()); }
  bool IsPlaced(const model::AgentSet& set) const {
    return model::HasField(KindOf(set), "position", point_type());
  }
  // Those that have a position.
  std::vector<const model::AgentSet*> PlacedKinds() const {
    std::vector<const model::AgentSet*> placed;
    for (const model::AgentSet& set : program_.schema().sets) {
      if (IsPlaced(set)) placed.push_back(&set);
    }
    return placed;
  }
  // How many of those there are at the start, and at least 1.
  double PlacedAgents(const SizeContext& sizes) const {
    double agents = 0;
    for (const model::AgentSet* set : PlacedKinds()) agents += sizes.For(*set).agents();
    return std::max(agents, 1.0);
  }

  const Program& program_;
  const Darkroom& darkroom_;
};

}  // namespace throng::engine
