#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "server/passes/pass.h"

namespace throng::engine {

// What a kernel of shaders/engine/poisson/ is told, beside the sizes of the grid.
struct PoissonArguments {
  // The level, which is known by its cells per tile along one side.
  std::uint32_t cells_per_tile = 1;
  // See graph.glsl.
  std::uint32_t stage = 0;
  std::uint32_t last_stage = 0;
  // How many partial sums there are to add up.
  std::uint32_t sum_count = 0;
  // Its meaning is up to each kernel.
  std::uint32_t option = 0;
};

// The sizes of one Poisson problem, which all parts of its solver share.
struct PoissonGrid {
  std::uint64_t tiles() const { return std::uint64_t{width} * height; }

  // Problems with the same walls and cells share their working storage.
  std::string NameOf(std::string_view part, std::uint32_t level = 0) const {
    return fmt::format("poisson {} {}x{}x{} {} {}", walls, width, height, finest, part, level);
  }

  void Dispatch(const PassContext& context, const gpu::Kernel& kernel, const gpu::Groups& groups,
                const PoissonArguments& arguments, gpu::Resources resources) const {
    resources.emplace("tile_shapes", context.state.image(NameOf("shapes")));
    context.Dispatch(kernel, groups,
                     {width, height, finest, arguments.cells_per_tile, arguments.stage,
                      arguments.last_stage, arguments.sum_count, arguments.option},
                     resources);
  }

  std::string_view walls;
  // In tiles.
  std::uint32_t width;
  std::uint32_t height;
  // The potential's cells per tile, along one side.
  std::uint32_t finest;
};

// The label of dispatches that have few workgroups, and work that does not grow with the maze.
inline constexpr std::string_view kPoissonCoarsest = "poisson coarsest";

}  // namespace throng::engine
