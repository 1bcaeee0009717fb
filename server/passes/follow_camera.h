#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "server/compiler/compiler.h"
#include "server/core/pass_context.h"

namespace throng::engine {

// Moves a view's camera to one of the model's targets. It does so on the device, so the camera is
// never a step behind.
class FollowCamera {
 public:
  struct Target {
    std::string name;
    // An int parameter, or empty if there is only one.
    std::string count;
    gpu::Kernel kernel;
  };

  struct Choice {
    // Changes the camera of the context's picture, unless no target was chosen.
    void Aim(const PassContext& context) const;

    const Target* target = nullptr;
    std::uint32_t index = 0;
  };

  explicit FollowCamera(const model::Compiler& compiler);

  // Reads Camera.follow. Throws Error unless it is empty or names a target. If the target may be
  // gone, an index that is too large stands for the last.
  Choice Choose(std::string_view follow, const model::Parameters& parameters,
                bool may_be_gone) const;

 private:
  std::vector<Target> targets_;
};

}  // namespace throng::engine
