#pragma once

#include <functional>
#include <string>
#include <vector>

#include "server/core/pass_context.h"

namespace throng::engine {

// Labels the connected components of a grid. See shaders/engine/union_find.glsl.
class ComponentLabeller {
 public:
  // `compile` makes a kernel that includes union_find.glsl, with its argument as STAGE.
  explicit ComponentLabeller(const std::function<gpu::Kernel(const std::string&)>& compile);

  // The images are grids of uint with one shape. `parents` is working space.
  void Record(const PassContext& context, const gpu::Image& labels, const gpu::Image& sizes,
              const gpu::Image& parents) const;

 private:
  std::vector<gpu::Kernel> stages_;
};

}  // namespace throng::engine
