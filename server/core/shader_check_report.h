#pragma once

#include <memory>
#include <string>

#include "server/core/pass_context.h"
#include "server/manifest/definition.h"

namespace throng::engine {

// The first mistake that a checked model's kernels have reported since the last reset. See
// shaders/lib/checks.glsl.
class ShaderCheckReport {
 public:
  static void Declare(Layout& layout);

  ShaderCheckReport(std::shared_ptr<const model::Definition> definition,
                    const PassContext& context);

  // Empty if there is none. Ask once the command list has run.
  std::string Describe() const;

 private:
  std::shared_ptr<const model::Definition> definition_;
  gpu::Buffer report_;
};

}  // namespace throng::engine
