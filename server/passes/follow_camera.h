#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "server/compiler/compiler.h"
#include "server/passes/supports.h"

namespace throng::engine {

// Moves a view's camera to one of the model's targets. It does so on the device, so the camera is
// never a step behind.
class FollowCamera {
 public:
  struct Target {
    std::string name;
    // An int parameter, or empty if there is only one.
    std::string count;
    // Set if the count is that of a kind.
    const model::AgentSet* set = nullptr;
    gpu::Kernel kernel;
    Supports supports;
  };

  struct Choice {
    // Changes the camera of the context's picture, unless no target was chosen.
    void Aim(const PassContext& context) const;

    const Target* target = nullptr;
    std::uint32_t index = 0;
  };

  explicit FollowCamera(const model::Compiler& compiler);

  void Declare(const SizeContext& sizes, Layout& layout) const;

  // Reads Camera.follow. Throws Error unless it is empty or names a target. If the target may be
  // gone, an index that is too large stands for the last.
  Choice Choose(std::string_view follow, const model::Parameters& parameters,
                bool may_be_gone) const;

 private:
  std::vector<Target> targets_;
};

}  // namespace throng::engine
