#include "server/render/crowding.h"

#include <algorithm>
#include <cmath>

namespace throng::engine {

// Cells are about square, and an even spread puts four agents in each.
std::array<std::uint32_t, 3> Crowding::GridOf(const SizeContext& sizes) const {
  const World& world = sizes.world;
  double volume = 1;
  for (int axis = 0; axis < world.dimensions; ++axis) volume *= world.size[axis];
  const double side = std::pow(4 * volume / PlacedAgents(sizes), 1.0 / world.dimensions);
  const double most = world.dimensions == 2 ? 4096 : 256;
  std::array<std::uint32_t, 3> cells{};
  std::ranges::transform(world.size, cells.begin(), [&](float size) {
    return static_cast<std::uint32_t>(std::clamp(std::round(size / side), 1.0, most));
  });
  return cells;
}

void Crowding::Declare(const SizeContext& sizes, Layout& layout) const {
  const auto [x, y, z] = GridOf(sizes);
  layout["crowd_counts"] = sizes.Array(v1::DATA_TYPE_UINT, std::uint64_t{x} * y * z);
  for (const model::AgentSet* set : PlacedKinds()) {
    const SizeContext own = sizes.For(*set);
    layout[set->Own(kCrowding)] = own.Array(v1::DATA_TYPE_FLOAT, own.capacity());
  }
}

void Crowding::Record(const PassContext& context) const {
  const auto [x, y, z] = GridOf(context.sizes);
  const auto per_count = static_cast<float>(x * y * z / PlacedAgents(context.sizes));
  context.commands.Label("crowding");
  context.picture.Clear("crowd_counts", context.commands);
  for (const Macros& stage : {Macros{{"COUNT_", "1"}}, Macros{}}) {
    for (const model::AgentSet* set : PlacedKinds()) {
      context.For(*set).DispatchOverAgents(
          KernelOf("crowding.comp", stage, set), {x, y, z, per_count},
          {{kCrowding, context.picture.buffer(set->Own(kCrowding))}});
    }
  }
}

}  // namespace throng::engine
