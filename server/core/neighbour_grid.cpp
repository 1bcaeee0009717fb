#include "server/core/neighbour_grid.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace throng::engine {
namespace {

// Floats must still tell cells apart.
constexpr double kMostPerAxis = 1 << 16;
constexpr double kLeastRadius = 1e-12;

// A search reads each row of cells as one run, so slicing cells along x trims the run at no cost to
// it. The sort pays for every slice, so only cells with many agents get the most.
double SlicesFor(double cells, std::uint32_t agents) {
  const double wanted = agents >= 10 * cells ? 8 : 4;
  return std::clamp(std::floor(MostCells(agents) / cells), 1.0, wanted);
}

}  // namespace

std::uint32_t MostCells(std::uint32_t agents) { return std::clamp(2 * agents, 1024U, 1U << 24); }

Cells CellsFor(const World& world, double radius, std::uint32_t agents, std::uint32_t crowd_limit) {
  const bool open = world.boundary == Boundary::kOpen;
  const double side = std::max(radius, kLeastRadius);
  const double most = MostCells(agents);

  std::array<double, 3> count = {1, 1, 1};
  std::array<double, 3> windings = {1, 1, 1};
  for (int axis = 0; axis < world.dimensions; ++axis) {
    count[axis] = std::max(1.0, std::floor(world.size[axis] / side));
  }
  const auto total = [&] { return count[0] * count[1] * count[2]; };
  while (total() > most || std::ranges::max(count) > kMostPerAxis) {
    const auto longest = std::ranges::max_element(count) - count.begin();
    count[longest] = std::floor(count[longest] / 2);
    windings[longest] *= 2;
  }
  double slices = SlicesFor(total(), agents);
  if (open) {
    // Agents may go anywhere, so the grid is the largest square or cube that fits.
    slices = std::clamp(slices, 2.0, 4.0);
    const double across = std::floor(std::pow(most / slices, 1.0 / world.dimensions));
    std::fill_n(count.begin(), world.dimensions, across);
  }
  count[0] *= slices;

  Cells cells{.reach = static_cast<float>(radius)};
  for (int axis = 0; axis < world.dimensions; ++axis) {
    cells.count[axis] = static_cast<std::uint32_t>(count[axis]);
    const double when_open = (axis == 0 ? slices : 1) / side;
    cells.per_unit[axis] =
        static_cast<float>(open ? when_open : count[axis] * windings[axis] / world.size[axis]);
  }
  // A search spans at most 2 radii and the cells at both ends.
  const double searched = (2 * slices + 2) * std::pow(4, world.dimensions - 1);
  cells.crowded_at = crowd_limit == 0 || crowd_limit >= agents
                         ? std::numeric_limits<std::uint32_t>::max()
                         : static_cast<std::uint32_t>(crowd_limit / searched);
  return cells;
}

}  // namespace throng::engine
