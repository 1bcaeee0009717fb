#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "server/simulation/simulation.h"

// Grids on their way out of a simulation or into it: 32-bit values by row, column and channel,
// and for a 3D grid first by z.
namespace throng::engine {

// A copy of one grid. Read it once its command list has run.
class GridSnapshot {
 public:
  GridSnapshot(const Simulation& simulation, std::string_view grid, gpu::CommandList& commands);

  const gpu::ImageShape& shape() const { return shape_; }
  // 0 unless the grid is 3D.
  std::uint32_t depth() const { return deep_ ? shape_.layers : 0; }
  std::uint32_t channels() const;
  std::size_t value_count() const { return shape_.bytes() / 4; }
  std::string Slice(std::size_t first_value, std::size_t count) const;

 private:
  bool deep_;
  gpu::ImageShape shape_;
  gpu::Buffer values_;
};

// Throws Error unless the data has the grid's size and is finite.
Effects WriteGrid(Simulation& simulation, std::string_view grid, std::string_view data,
                  gpu::CommandList& commands);

}  // namespace throng::engine
