#pragma once

#include <cstdint>

#include "server/passes/poisson_grid.h"

namespace throng::engine {

// Sums that each workgroup of a kernel has stored. See shaders/engine/poisson/sums.glsl.
struct PartialSums {
  gpu::Buffer buffer;
  std::uint32_t count = 0;
};

// Adds up partial sums until a single workgroup can finish.
class SumCondenser {
 public:
  explicit SumCondenser(const model::Compiler& compiler);

  // Makes room for this many partial sums under a name, which is also that of their buffer.
  static void Declare(const std::string& name, std::uint64_t count, Layout& layout);

  // Leaves at most `most` of them.
  PartialSums Record(const PassContext& context, const PoissonGrid& grid, const std::string& name,
                     std::uint32_t count, std::uint32_t most) const;

 private:
  gpu::Kernel kernel_;
};

}  // namespace throng::engine
