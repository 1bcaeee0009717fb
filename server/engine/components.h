#pragma once

#include <functional>
#include <string>
#include <vector>

#include "server/engine/recording.h"

namespace throng::engine {

// Labels the connected components of a grid. See shaders/engine/union_find.glsl.
class Labeller {
 public:
  // `compile` makes a kernel that includes union_find.glsl, with its argument as STAGE.
  explicit Labeller(const std::function<gpu::Kernel(const std::string&)>& compile);

  // The images are grids of uint with one shape. `parents` is working space.
  void Record(const Recording& recording, const gpu::Image& labels, const gpu::Image& sizes,
              const gpu::Image& parents) const;

 private:
  std::vector<gpu::Kernel> stages_;
};

}  // namespace throng::engine
