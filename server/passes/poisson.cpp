// The poisson primitive: multigrid V cycles from the cells of a grid down to its tiles, and
// conjugate gradients there. The equations are in shaders/engine/poisson/, from level.glsl on.

#include <algorithm>
#include <bit>

#include "server/manifest/manifest_limits.h"
#include "server/passes/components.h"
#include "server/passes/pass.h"

namespace throng::engine {
namespace {

constexpr int kSweepsBefore = 2;
constexpr int kSweepsAfter = 2;

// Invocations of a kernel that runs as one workgroup.
constexpr std::uint32_t kLanes = 256;
constexpr std::uint32_t kNarrowLanes = 32;
// The headroom of region_means.comp.
constexpr std::uint64_t kMostTiles = 1 << 18;
// On a device that cuts loops. With that many, no kernel passes kLoopBudget.
constexpr std::uint32_t kMostCellsPerTile = 32;
// Iterations of one invocation's loops in a dispatch. A single workgroup cannot be sliced, so this
// keeps turns on the device short.
constexpr std::uint64_t kLoopBudget = 60'000;
// Conjugate gradients need about 3 iterations per tile of a maze's width plus height.
constexpr std::uint32_t kMostIterationsPerTileOfSpan = 8;

std::uint32_t IteratingLanes(const gpu::DeviceInfo& device) {
  return device.quirks.slow_wide_groups ? kNarrowLanes : kLanes;
}

struct Kernels {
  explicit Kernels(const PassSource& source)
      : regions([&](const std::string& stage) {
          return Compile(source, "regions.comp", {{"STAGE", stage}});
        }),
        shapes(Compile(source, "shapes.comp")),
        sources(source.Compile("poisson/sources.comp", {{"INFLOW", source.ValueOf("inflow")}})),
        region_means(Compile(source, "region_means.comp")),
        balance(Compile(source, "balance.comp")),
        smooth(Compile(source, "smooth.comp")),
        restriction(Compile(source, "restrict.comp")),
        prolongation(Compile(source, "prolong.comp")),
        begin_tiles(Compile(source, "solve_tiles.comp", {{"BEGIN", "1"}})),
        solve_tiles(Compile(
            source, "solve_tiles.comp",
            {{"BEGIN", "0"}, {"LANES", std::to_string(IteratingLanes(source.compiler.device()))}})),
        measure(Compile(source, "measure.comp")),
        report(Compile(source, "report.comp", {{"RESIDUAL", source.ValueOf("residual")}})) {}

  static gpu::Kernel Compile(const PassSource& source, const std::string& file,
                             Macros macros = {}) {
    macros["WALLS"] = source.grid("walls").resource;
    macros.try_emplace("LANES", std::to_string(kLanes));
    return CompileEngineKernel(source.compiler, "poisson/" + file, std::move(macros));
  }

  ComponentLabeller regions;
  gpu::Kernel shapes, sources, region_means, balance;
  gpu::Kernel smooth, restriction, prolongation, begin_tiles, solve_tiles;
  gpu::Kernel measure, report;
};

// The sizes of one problem. A level is known by its cells per tile, along one side.
struct Hierarchy {
  // Problems of one size share their working storage, since none is kept between solves.
  std::string NameOf(std::string_view part, std::uint32_t level = 0) const {
    return fmt::format("poisson {}x{}x{} {} {}", width, height, finest, part, level);
  }

  std::uint32_t width;
  std::uint32_t height;
  std::uint32_t finest;
};

// Records one solve.
class Solve {
 public:
  Solve(const Kernels& kernels, const PassContext& context, const gpu::Image& potential,
        const Hierarchy& levels)
      : kernels_(kernels), context_(context), potential_(potential), levels_(levels) {}

  void SetUp() const {
    context_.commands.Label("poisson sources");
    kernels_.regions.Record(context_, Image("labels"), Image("sizes"), Image("parents"));
    Run(kernels_.shapes, kernels_.shapes.Cover(levels_.width, levels_.height), 1);
    const gpu::Resources images = {{"strip_sums", Image("right side squares")},
                                   {"region_means", Image("means")}};
    RunOverStrips(kernels_.sources, levels_.finest, images);
    FindRegionMeans(Image("right side squares"), levels_.finest, 1, Image("means"));
    RunOverStrips(kernels_.balance, levels_.finest, images);
  }

  void Cycle() const {
    context_.commands.Label("poisson down");
    for (std::uint32_t level = levels_.finest; level > 1; level /= 2) {
      Smooth(level, kSweepsBefore);
      Run(kernels_.restriction, Strips(kernels_.restriction, level / 2), level, Coarser(level));
    }
    context_.commands.Label("poisson tiles");
    SolveTiles();
    context_.commands.Label("poisson up");
    for (std::uint32_t level = 2; level <= levels_.finest; level *= 2) {
      RunOverStrips(kernels_.prolongation, level, Coarser(level));
      Smooth(level, kSweepsAfter);
    }
  }

  void ReportResidual() const {
    context_.commands.Label("poisson residual");
    RunOverStrips(kernels_.measure, levels_.finest, {{"strip_sums", Image("residual squares")}});
    Run(kernels_.report, kOneGroup, levels_.finest,
        {{"residual_squares", Image("residual squares")},
         {"right_side_squares", Image("right side squares")}});
  }

 private:
  static constexpr gpu::Groups kOneGroup = {1, 1, 1};

  void Smooth(std::uint32_t level, int sweeps) const {
    for (std::uint32_t half = 0; half < 2U * sweeps; ++half) {
      RunOverStrips(kernels_.smooth, level, {}, half % 2);
    }
  }

  void SolveTiles() const {
    FindRegionMeans(Image("right side", 1), 1, 1, Image("means"));
    FindRegionMeans(potential_, levels_.finest, levels_.finest, Image("potential means"));
    const gpu::Resources resources = {{"level_unknowns", Image("directions")},
                                      {"corrections", Unknowns(1)},
                                      {"flows", Image("flows")},
                                      {"region_means", Image("means")},
                                      {"potential_means", Image("potential means")},
                                      {"tile_goal", context_.state.buffer("poisson goal")}};
    Run(kernels_.begin_tiles, kOneGroup, 1, resources);

    // An iteration has three loops over the tiles and two sums, and a dispatch begins with less.
    const std::uint64_t tiles = std::uint64_t{levels_.width} * levels_.height;
    const std::uint64_t loops =
        3 * (gpu::DivideUp(tiles, IteratingLanes(context_.sizes.device)) + 1) + 80;
    const auto per_dispatch = static_cast<std::uint32_t>(kLoopBudget / loops - 1);
    const std::uint32_t most = kMostIterationsPerTileOfSpan * (levels_.width + levels_.height);
    for (std::uint32_t done = 0; done < most; done += per_dispatch) {
      Run(kernels_.solve_tiles, kOneGroup, 1, resources, std::min(per_dispatch, most - done));
    }
  }

  // Each tile has this many columns and rows of the samples.
  void FindRegionMeans(const gpu::Image& samples, std::uint32_t columns, std::uint32_t rows,
                       const gpu::Image& means) const {
    Run(kernels_.region_means, kOneGroup, columns,
        {{"samples", samples},
         {"region_means", means},
         {"region_labels", Image("labels")},
         {"region_sizes", Image("sizes")},
         {"region_sums", Image("sums")}},
        rows);
  }

  // `resources` may stand in for the level's own.
  void Run(const gpu::Kernel& kernel, const gpu::Groups& groups, std::uint32_t level,
           gpu::Resources resources = {}, std::uint32_t option = 0) const {
    resources.insert({{"level_unknowns", Unknowns(level)},
                      {"level_right_side", Image("right side", level)},
                      {"tile_shapes", Image("shapes")}});
    const float coarseness = 1 - static_cast<float>(level) / static_cast<float>(levels_.finest);
    context_.Dispatch(kernel, groups, {levels_.width, levels_.height, level, coarseness, option},
                      resources);
  }

  void RunOverStrips(const gpu::Kernel& kernel, std::uint32_t level, gpu::Resources resources,
                     std::uint32_t option = 0) const {
    Run(kernel, Strips(kernel, level), level, std::move(resources), option);
  }

  gpu::Groups Strips(const gpu::Kernel& kernel, std::uint32_t level) const {
    return kernel.Cover(levels_.width * level, levels_.height);
  }

  gpu::Resources Coarser(std::uint32_t level) const {
    return {{"coarser_unknowns", Unknowns(level / 2)},
            {"coarser_right_side", Image("right side", level / 2)}};
  }

  const gpu::Image& Unknowns(std::uint32_t level) const {
    return level == levels_.finest ? potential_ : Image("correction", level);
  }

  const gpu::Image& Image(std::string_view part, std::uint32_t level = 0) const {
    return context_.state.image(levels_.NameOf(part, level));
  }

  const Kernels& kernels_;
  const PassContext& context_;
  const gpu::Image& potential_;
  Hierarchy levels_;
};

class Poisson : public Pass {
 public:
  explicit Poisson(const PassSource& source)
      : declared_(source.declared),
        potential_(source.grid()),
        walls_(source.grid("walls")),
        kernels_(source) {}

  void Declare(const SizeContext& sizes, Layout& layout) const override {
    const Hierarchy levels = CheckedLevels(sizes);
    const std::string cause = sizes.Of(potential_).cause;
    const auto image = [&](gpu::Format format, std::uint32_t columns, std::uint32_t rows,
                           std::uint32_t layers = 0) {
      return Allocation{gpu::ImageShape{format, levels.width * columns, levels.height * rows,
                                        layers, sizes.device.quirks.grid_padding},
                        cause};
    };
    using enum gpu::Format;
    for (std::uint32_t level = 1; level <= levels.finest; level *= 2) {
      const Allocation cells = image(kFloat, level, level);
      layout[levels.NameOf("right side", level)] = cells;
      if (level < levels.finest) layout[levels.NameOf("correction", level)] = cells;
    }
    for (const char* part : {"right side squares", "residual squares"}) {
      layout[levels.NameOf(part)] = image(kFloat, levels.finest, 1);
    }
    for (const char* part : {"means", "potential means", "directions", "flows"}) {
      layout[levels.NameOf(part)] = image(kFloat, 1, 1);
    }
    for (const char* part : {"shapes", "labels", "sizes", "parents"}) {
      layout[levels.NameOf(part)] = image(kUint, 1, 1, 1);
    }
    layout[levels.NameOf("sums")] = image(kUint, 1, 1, 2);
    layout["poisson goal"] = {BufferShape{sizeof(float)}};
  }

  void Record(const PassContext& context) const override {
    const gpu::Image& potential = context.state.image(potential_.resource);
    const gpu::ImageShape& tiles = context.state.image(walls_.resource).shape();
    const Solve solve(kernels_, context, potential,
                      {tiles.width, tiles.height, potential.shape().width / tiles.width});
    const auto cycles =
        static_cast<int>(context.sizes.parameters.Size(model::ValueOf(declared_, "cycles")));
    solve.SetUp();
    for (int cycle = 0; cycle < cycles; ++cycle) solve.Cycle();
    solve.ReportResidual();
  }

 private:
  Hierarchy CheckedLevels(const SizeContext& sizes) const {
    const Allocation walls = sizes.Of(walls_);
    const gpu::ImageShape tiles = walls.image();
    const gpu::ImageShape cells = sizes.Of(potential_).image();
    const std::uint32_t finest = cells.width / tiles.width;
    const bool capped = sizes.device.quirks.cuts_loops;
    if (finest < 2 || (capped && finest > kMostCellsPerTile) || !std::has_single_bit(finest) ||
        cells.width != finest * tiles.width || cells.height != finest * tiles.height) {
      throw Invalid("the grid '{}' is {}x{}, but must be {} times the {}x{} of '{}'",
                    potential_.name, cells.width, cells.height,
                    capped ? "2, 4, 8, 16 or 32" : "2, 4, 8 or a higher power of two", tiles.width,
                    tiles.height, walls_.name);
    }
    if (std::uint64_t{tiles.width} * tiles.height > kMostTiles) {
      throw Error(Error::Code::kTooLarge, "{} makes {}x{} tiles, but poisson takes at most {}",
                  walls.cause, tiles.width, tiles.height, kMostTiles);
    }
    return {tiles.width, tiles.height, finest};
  }

  const v1::Pass& declared_;
  const model::StateArray& potential_;
  const model::StateArray& walls_;
  Kernels kernels_;
};

void CheckPoisson(const v1::Manifest& manifest, const v1::Pass& pass, bool drawing) {
  using model::Require;
  const v1::Model& model = manifest.model();
  const auto value = [&](const char* key) { return model::ValueOf(pass, key); };
  Require(!drawing, "a draw pass cannot solve for a potential");
  for (const char* key : {"walls", "inflow", "cycles", "residual"}) {
    Require(!value(key).empty(), "poisson needs 'walls', 'inflow', 'cycles' and 'residual'");
  }
  Require(GetNamed(model.grids(), pass.over(), "grid").type() == v1::DATA_TYPE_FLOAT,
          "poisson must be over a grid of float");
  Require(GetNamed(model.grids(), value("walls"), "grid").type() == v1::DATA_TYPE_UINT,
          "'walls' must name a grid of uint");
  Require(GetNamed(manifest.tables(), value("residual"), "table").type() == v1::DATA_TYPE_FLOAT,
          "'residual' must name a table of float");
  model::CheckSize(model, value("cycles"));
  model::CheckRuns(model, pass, value("cycles"));
}

}  // namespace

Primitive PoissonPrimitive() {
  return {{.name = "poisson",
           .function = {"float", "ivec2 cell"},
           .keys = {{"walls"}, {"inflow", {"float", "ivec2 tile"}}, {"cycles"}, {"residual"}},
           .check = CheckPoisson},
          Make<Poisson>};
}

}  // namespace throng::engine
