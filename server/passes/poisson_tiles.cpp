#include "server/passes/poisson_tiles.h"

#include <map>
#include <utility>
#include <vector>

namespace throng::engine {
namespace {

constexpr std::uint32_t kFirstBlockSide = 16;
// What a stage leaves lies along its blocks' edges. Once their sides add up to this few tiles, one
// workgroup takes all of it.
constexpr std::uint64_t kLongestLastEdge = 1024;

constexpr std::uint32_t kFirstStageLanes = 64;
constexpr std::uint32_t kLaterStageLanes = 256;

// The room for links that a node starts with, and that there is in all. An open floor makes the
// most links of any walls that have been tried, and fills half of it.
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

// By the names that GLSL gives them.
std::map<std::string, BufferShape> TileBuffers(const PoissonGrid& grid,
                                               const gpu::DeviceInfo& device) {
  using enum gpu::Format;
  const std::vector<gpu::Groups> stages = TileStages(grid);
  const auto per_tile = [&](gpu::Format format, std::uint64_t count = 1) {
    return BufferShape{count * grid.tiles() * gpu::BytesPerTexel(format),
                       device.quirks.slow_storage_buffers ? format : kNone};
  };
  const BufferShape places = per_tile(kUint, stages.size());
  return {{"graph_status", {8}},
          {"graph_progress", {12 * stages.size() * stages[0][0] * stages[0][1]}},
          {"graph_first_links", per_tile(kUint)},
          {"graph_link_counts", per_tile(kUint)},
          {"graph_link_rooms", per_tile(kUint)},
          {"graph_strengths", per_tile(kFloat)},
          {"graph_tile_counts", per_tile(kUint)},
          {"graph_ranks", per_tile(kUint)},
          {"graph_link_ends", per_tile(kUint, kLinksPerTile)},
          {"graph_link_weights", per_tile(kFloat, kLinksPerTile)},
          {"graph_order", places},
          {"graph_next_order", places},
          {"graph_round_ends", places},
          {"tile_values", per_tile(kFloat)},
          {"tile_amounts", per_tile(kUint)},
          {"tile_iterates", per_tile(kFloat4)},
          {"tile_outflows", per_tile(kFloat)}};
}

// Dispatches that a stage of elimination may take. An open floor needs three for stage 1.
std::uint32_t PartsOfStage(std::uint32_t stage) { return 1 + 3 * stage; }

// Each iteration gains about three times. A maze of twice the side has errors that are twice as
// smooth, and leave twice the residual, so it gets one more.
std::uint32_t IterationsFor(const PoissonGrid& grid) {
  std::uint32_t iterations = 3;
  for (std::uint64_t tiles = 32 * 32; tiles < grid.tiles(); tiles *= 4) ++iterations;
  return iterations;
}

gpu::Kernel CompileForTiles(const model::Compiler& compiler, const std::string& file,
                            std::uint32_t lanes, Macros macros = {}) {
  macros["LANES"] = std::to_string(lanes);
  macros["FIRST_BLOCK_SIDE"] = std::to_string(kFirstBlockSide);
  macros["FIRST_LINK_ROOM"] = fmt::format("{}u", kFirstLinkRoom);
  macros["LINKS_PER_TILE"] = fmt::format("{}u", kLinksPerTile);
  return CompileEngineKernel(compiler, "poisson/" + file, std::move(macros));
}

// Most rounds of substitution are short, and on a CPU idle lanes take time too.
std::uint32_t SubstitutingLanes(const model::Compiler& compiler, std::uint32_t lanes) {
  return compiler.device().quirks.slow_wide_groups ? lanes / 4 : lanes;
}

gpu::Kernel CompileHalf(const model::Compiler& compiler, const std::string& file,
                        const std::string& entry) {
  return CompileForTiles(compiler, file, SubstitutingLanes(compiler, kFirstStageLanes),
                         {{"ENTRY", entry}});
}

}  // namespace

// Adds dispatches over the stages of one grid.
class TileSolver::Recording {
 public:
  Recording(const TileSolver& solver, const PassContext& context, const PoissonGrid& grid)
      : solver_(solver),
        context_(context),
        grid_(grid),
        stages_(TileStages(grid)),
        buffers_(TileBuffers(grid, context.sizes.device)) {}

  std::uint32_t last_stage() const { return static_cast<std::uint32_t>(stages_.size() - 1); }
  std::uint32_t first_blocks() const { return stages_[0][0] * stages_[0][1]; }

  void Run(const gpu::Kernel& kernel, PoissonArguments arguments,
           gpu::Resources resources = {}) const {
    for (const auto& [name, shape] : buffers_) {
      resources.emplace(name, context_.state.buffer(grid_.NameOf(name)));
    }
    resources.emplace("partial_sums", context_.state.buffer(grid_.NameOf("partial_sums")));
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
  std::map<std::string, BufferShape> buffers_;
};

TileSolver::TileSolver(const model::Compiler& compiler)
    : shapes_(CompileEngineKernel(compiler, "poisson/shapes.comp")),
      eliminate_first_(
          CompileForTiles(compiler, "eliminate.comp", kFirstStageLanes, {{"FIRST_STAGE", "1"}})),
      eliminate_later_(
          CompileForTiles(compiler, "eliminate.comp", kLaterStageLanes, {{"FIRST_STAGE", "0"}})),
      substitute_later_(CompileForTiles(compiler, "substitute.comp",
                                        SubstitutingLanes(compiler, kLaterStageLanes))),
      source_means_{CompileHalf(compiler, "means.comp", "gather_sources"),
                    CompileHalf(compiler, "means.comp", "spread_sources")},
      iteration_{CompileHalf(compiler, "iterate.comp", "forward"),
                 CompileHalf(compiler, "iterate.comp", "back")},
      potential_means_{CompileHalf(compiler, "means.comp", "gather_potential"),
                       CompileHalf(compiler, "means.comp", "spread_potential")},
      condenser_(compiler) {}

void TileSolver::Declare(const PoissonGrid& grid, const gpu::DeviceInfo& device,
                         const std::string& cause, Layout& layout) {
  for (const auto& [name, shape] : TileBuffers(grid, device)) {
    layout[grid.NameOf(name)] = {shape, cause};
  }
  const gpu::Groups first = TileStages(grid).front();
  SumCondenser::Declare(grid.NameOf("partial_sums"), std::uint64_t{first[0]} * first[1], layout);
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
      .Substitute(source_means_, kMeans, {{"strip_means", strip_means}, {"tile_results", means}});
}

void TileSolver::Solve(const PassContext& context, const PoissonGrid& grid,
                       const gpu::Image& right_side, const gpu::Image& potential,
                       const gpu::Image& correction) const {
  const Recording recording(*this, context, grid);
  PartialSums sums;
  for (std::uint32_t i = 0; i < IterationsFor(grid); ++i) {
    recording.Substitute(iteration_, 0, {{"level_right_side", right_side}}, sums);
    // Every block of the first stage adds them up for itself.
    sums = condenser_.Record(context, grid, grid.NameOf("partial_sums"), recording.first_blocks(),
                             kFirstStageLanes);
  }
  recording.Substitute(potential_means_, kMeans,
                       {{"level_smoothed", potential}, {"tile_results", correction}}, sums);
}

}  // namespace throng::engine
