#include "server/passes/poisson_tiles.h"

#include <utility>
#include <vector>

namespace throng::engine {
namespace {

constexpr std::uint32_t kFirstBlockSide = 16;
// What a stage leaves lies along its blocks' edges. Once their sides add up to this few tiles, one
// workgroup takes all of it.
constexpr std::uint64_t kLongestLastEdge = 1024;

constexpr std::uint32_t kFirstStageLanes = 64;
constexpr std::uint32_t kNarrowFirstStageLanes = 16;
constexpr std::uint32_t kLaterStageLanes = 256;

// A node starts with room for 8 links, and an open floor, the worst case, needs 16 in the end.
constexpr std::uint64_t kFirstLinkRoom = 8;
constexpr std::uint64_t kLinksPerTile = 32;

// The bits of `option` in eliminate.comp.
constexpr std::uint32_t kFirstPart = 1;
constexpr std::uint32_t kLastPart = 2;

// The bits of `option` in substitute.comp.
constexpr std::uint32_t kForward = 1;
constexpr std::uint32_t kBack = 2;
constexpr std::uint32_t kMeans = 4;

// The blocks of each stage, as in graph.glsl.
std::vector<gpu::Groups> TileStages(const PoissonGrid& grid) {
  std::vector<gpu::Groups> stages;
  for (std::uint32_t side = kFirstBlockSide;; side *= 4) {
    const auto blocks = [&](std::uint32_t tiles) {
      return static_cast<std::uint32_t>(gpu::DivideUp(tiles + (side - kFirstBlockSide) / 6, side));
    };
    const gpu::Groups groups = {blocks(grid.width), blocks(grid.height), 1};
    const std::uint64_t count = std::uint64_t{groups[0]} * groups[1];
    if (count > 1 || stages.empty()) stages.push_back(groups);
    if (count == 1 || count * side <= kLongestLastEdge) break;
  }
  stages.push_back({1, 1, 1});
  return stages;
}

// Dispatches that a stage of elimination may take.
std::uint32_t PartsOfStage(std::uint32_t stage) { return 1 + 4 * stage; }

// Each gains at least three times. A larger maze has smoother errors, which leave more residual.
std::uint32_t IterationsFor(std::uint32_t last_stage) { return 4 + last_stage; }

gpu::Kernel CompileForTiles(const model::Compiler& compiler, const std::string& file,
                            std::uint32_t lanes, Macros macros = {}) {
  macros["LANES"] = std::to_string(lanes);
  macros["FIRST_BLOCK_SIDE"] = std::to_string(kFirstBlockSide);
  macros["FIRST_LINK_ROOM"] = fmt::format("{}u", kFirstLinkRoom);
  return CompileEngineKernel(compiler, "poisson/" + file, std::move(macros));
}

gpu::Kernel CompileHalf(const model::Compiler& compiler, const std::string& file,
                        const std::string& entry) {
  const bool narrow = compiler.device().quirks.slow_wide_groups;
  return CompileForTiles(compiler, file, narrow ? kNarrowFirstStageLanes : kFirstStageLanes,
                         {{"ENTRY", entry}});
}

}  // namespace

// Adds dispatches over the stages of one grid.
class TileSolver::Recording {
 public:
  Recording(const TileSolver& solver, const PassContext& context, const PoissonGrid& grid)
      : solver_(solver), context_(context), grid_(grid), stages_(TileStages(grid)) {}

  std::uint32_t last_stage() const { return static_cast<std::uint32_t>(stages_.size() - 1); }
  std::uint32_t first_blocks() const { return stages_[0][0] * stages_[0][1]; }

  void Run(const gpu::Kernel& kernel, PoissonArguments arguments,
           gpu::Resources resources = {}) const {
    for (const char* name :
         {"graph_status", "graph_nodes", "graph_link_ends", "graph_link_weights", "graph_progress",
          "graph_order", "graph_next_order", "graph_round_ends", "tile_values", "tile_amounts",
          "tile_iterates", "partial_sums"}) {
      resources.emplace(name, context_.state.buffer(grid_.NameOf(name)));
    }
    arguments.last_stage = last_stage();
    context_.commands.Label(arguments.stage == last_stage() ? kPoissonCoarsest : "poisson tiles");
    grid_.Dispatch(context_, kernel, stages_[arguments.stage], arguments, std::move(resources));
  }

  // Goes forward through all stages and back. The way forward may read `sums`.
  void Substitute(const Halves& first, std::uint32_t means, const gpu::Resources& images,
                  const PartialSums& sums = {}) const {
    gpu::Resources with_sums = images;
    if (sums.count > 0) with_sums.emplace("partial_sums", sums.buffer);
    Run(first.forward, {.sum_count = sums.count}, std::move(with_sums));
    const gpu::Kernel& later = solver_.substitute_later_;
    for (std::uint32_t stage = 1; stage < last_stage(); ++stage) {
      Run(later, {.stage = stage, .option = kForward});
    }
    Run(later, {.stage = last_stage(), .option = kForward | kBack | means});
    for (std::uint32_t stage = last_stage() - 1; stage > 0; --stage) {
      Run(later, {.stage = stage, .option = kBack | means});
    }
    Run(first.back, {}, images);
  }

 private:
  const TileSolver& solver_;
  const PassContext& context_;
  const PoissonGrid& grid_;
  std::vector<gpu::Groups> stages_;
};

TileSolver::TileSolver(const model::Compiler& compiler)
    : shapes_(CompileEngineKernel(compiler, "poisson/shapes.comp")),
      eliminate_first_(
          CompileForTiles(compiler, "eliminate.comp", kFirstStageLanes, {{"FIRST_STAGE", "1"}})),
      eliminate_later_(
          CompileForTiles(compiler, "eliminate.comp", kLaterStageLanes, {{"FIRST_STAGE", "0"}})),
      substitute_later_(CompileForTiles(compiler, "substitute.comp", kLaterStageLanes)),
      source_means_{CompileHalf(compiler, "means.comp", "gather_sources"),
                    CompileHalf(compiler, "means.comp", "spread_sources")},
      iteration_{CompileHalf(compiler, "iterate.comp", "forward"),
                 CompileHalf(compiler, "iterate.comp", "back")},
      potential_means_{CompileHalf(compiler, "means.comp", "gather_potential"),
                       CompileHalf(compiler, "means.comp", "spread_potential")},
      condenser_(compiler) {}

void TileSolver::Declare(const PoissonGrid& grid, const std::string& cause, Layout& layout) {
  const std::vector<gpu::Groups> stages = TileStages(grid);
  const std::uint64_t first_blocks = std::uint64_t{stages[0][0]} * stages[0][1];
  const auto declare = [&](const char* name, std::uint64_t words) {
    layout[grid.NameOf(name)] = {BufferShape{4 * words}, cause};
  };
  declare("graph_status", 2);
  declare("graph_nodes", 6 * grid.tiles());
  declare("graph_link_ends", kLinksPerTile * grid.tiles());
  declare("graph_link_weights", kLinksPerTile * grid.tiles());
  declare("graph_progress", 3 * stages.size() * first_blocks);
  for (const char* name : {"graph_order", "graph_next_order", "graph_round_ends"}) {
    declare(name, stages.size() * grid.tiles());
  }
  declare("tile_values", grid.tiles());
  declare("tile_amounts", grid.tiles());
  declare("tile_iterates", 5 * grid.tiles());
  SumCondenser::Declare(grid.NameOf("partial_sums"), first_blocks, layout);
}

void TileSolver::Prepare(const PassContext& context, const PoissonGrid& grid,
                         const gpu::Image& walls) const {
  const gpu::Buffer& status = context.state.buffer(grid.NameOf("graph_status"));
  context.commands.Label("poisson tiles");
  context.commands.Clear(status);
  grid.Dispatch(context, shapes_, shapes_.Cover(grid.width, grid.height), {},
                {{"tile_walls", walls}, {"graph_status", status}});
  const Recording recording(*this, context, grid);
  for (std::uint32_t stage = 0; stage <= recording.last_stage(); ++stage) {
    const std::uint32_t parts = PartsOfStage(stage);
    for (std::uint32_t part = 0; part < parts; ++part) {
      const std::uint32_t option =
          (part == 0 ? kFirstPart : 0) | (part == parts - 1 ? kLastPart : 0);
      recording.Run(stage == 0 ? eliminate_first_ : eliminate_later_,
                    {.stage = stage, .option = option});
    }
  }
}

void TileSolver::FindSourceMeans(const PassContext& context, const PoissonGrid& grid,
                                 const gpu::Image& strip_means, const gpu::Image& means) const {
  Recording(*this, context, grid)
      .Substitute(source_means_, kMeans, {{"samples", strip_means}, {"results", means}});
}

void TileSolver::Solve(const PassContext& context, const PoissonGrid& grid,
                       const gpu::Image& right_side, const gpu::Image& potential,
                       const gpu::Image& correction) const {
  const Recording recording(*this, context, grid);
  PartialSums sums;
  for (std::uint32_t i = 0; i < IterationsFor(recording.last_stage()); ++i) {
    recording.Substitute(iteration_, 0, {{"level_right_side", right_side}}, sums);
    // Every block of the first stage adds them up for itself.
    sums = condenser_.Record(context, grid, grid.NameOf("partial_sums"), recording.first_blocks(),
                             kFirstStageLanes);
  }
  recording.Substitute(potential_means_, kMeans, {{"samples", potential}, {"results", correction}},
                       sums);
}

}  // namespace throng::engine
