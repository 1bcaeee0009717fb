#pragma once

#include <array>
#include <cstdint>

#include "server/core/world.h"

namespace throng::engine {

// The grid that agents are sorted into: `Cells` of lib/core.glsl. It is a torus, whatever the
// world's edges. A world that is too large for it, or open, winds round it several times, so cells
// stay as small as the search radius while their number stays in proportion to the agents.
struct Cells {
  std::uint32_t total() const { return count[0] * count[1] * count[2]; }

  std::array<float, 3> per_unit{};
  float reach = 0;
  std::array<std::uint32_t, 3> count = {1, 1, 1};
  std::uint32_t crowded_at = 0;
};

// The most cells that a grid for this many agents has.
std::uint32_t MostCells(std::uint32_t agents);

// A grid for searches up to `radius`. `crowd_limit` is 0 if there is none.
Cells CellsFor(const World& world, double radius, std::uint32_t agents,
               std::uint32_t crowd_limit = 0);

}  // namespace throng::engine
