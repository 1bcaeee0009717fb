#pragma once

#include <cstdint>
#include <string>

#include "server/passes/poisson_grid.h"
#include "server/passes/poisson_sums.h"

namespace throng::engine {

// Solves the level of a Poisson problem that has one cell for each tile. The method is in
// shaders/engine/poisson/, from graph.glsl on.
class TileSolver {
 public:
  explicit TileSolver(const model::Compiler& compiler);

  // `cause` is what gave the grid its size.
  static void Declare(const PoissonGrid& grid, const gpu::DeviceInfo& device,
                      const std::string& cause, Layout& layout);

  // Notes the tiles' shapes, and factorises their equations if those have changed. It comes first.
  void Prepare(const PassContext& context, const PoissonGrid& grid, const gpu::Image& walls) const;

  // Gives each tile the mean, over its sealed region, of the means of the finest level's strips.
  void FindSourceMeans(const PassContext& context, const PoissonGrid& grid,
                       const gpu::Image& strip_means, const gpu::Image& means) const;

  // Finds the correction, with the constant in each region that brings the potential's mean to
  // zero. The potential is an image of quads.
  void Solve(const PassContext& context, const PoissonGrid& grid, const gpu::Image& right_side,
             const gpu::Image& potential, const gpu::Image& correction) const;

 private:
  // The two halves of a first stage of substitution.
  struct Halves {
    gpu::Kernel forward, back;
  };
  class Recording;

  gpu::Kernel shapes_, eliminate_first_, eliminate_later_, substitute_later_;
  Halves source_means_, iteration_, potential_means_;
  SumCondenser condenser_;
};

}  // namespace throng::engine
