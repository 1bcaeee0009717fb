// The poisson primitive: multigrid V cycles from the cells of a grid down to its tiles, where a
// TileSolver takes over. The equations are in shaders/engine/poisson/, from tiles.glsl on.

#include <bit>
#include <utility>

#include "server/manifest/grid_checks.h"
#include "server/passes/pass.h"
#include "server/passes/poisson_grid.h"
#include "server/passes/poisson_sums.h"
#include "server/passes/poisson_tiles.h"

namespace throng::engine {
namespace {

// On a device that cuts loops. A model's function runs once for each cell of a strip, and the calls
// share one allowance.
constexpr std::uint32_t kMostCellsPerTile = 32;

// A workgroup of measure.comp has this many strips across and down.
constexpr std::uint32_t kMeasuredColumns = 64;
constexpr std::uint32_t kMeasuredRows = 4;
constexpr std::uint32_t kMostReportedSums = 1024;

// The kernels of patch.glsl, for patches of one size.
struct Smoother {
  // Patches along a workgroup's side, and cells by which it overlaps the next on each side: two
  // for each sweep.
  static constexpr std::uint32_t kPatches = 16;
  static constexpr std::uint32_t kMargin = 4;

  Smoother(const model::Compiler& compiler, std::uint32_t patch)
      : stored_side(patch * kPatches - 2 * kMargin) {
    const Macros macros = {{"PATCH", std::to_string(patch)},
                           {"PATCHES", std::to_string(kPatches)},
                           {"MARGIN", std::to_string(kMargin)}};
    down = CompileEngineKernel(compiler, "poisson/down.comp", macros);
    up = CompileEngineKernel(compiler, "poisson/up.comp", macros);
  }

  gpu::Groups Cover(const PoissonGrid& grid, std::uint32_t level) const {
    return {static_cast<std::uint32_t>(gpu::DivideUp(grid.width * level, stored_side)),
            static_cast<std::uint32_t>(gpu::DivideUp(grid.height * level, stored_side)), 1};
  }

  std::uint32_t stored_side;
  gpu::Kernel down, up;
};

struct Kernels {
  explicit Kernels(const PassSource& source)
      : sources(source.Compile("poisson/sources.comp", {{"INFLOW", source.FunctionOf("inflow")}})),
        narrow(source.compiler, 2),
        wide(source.compiler, 4),
        tiles(source.compiler),
        measure(CompileEngineKernel(source.compiler, "poisson/measure.comp",
                                    {{"COLUMNS", std::to_string(kMeasuredColumns)},
                                     {"LANES", std::to_string(kMeasuredColumns * kMeasuredRows)}})),
        condenser(source.compiler),
        report(CompileEngineKernel(source.compiler, "poisson/report.comp", {{"LANES", "256"}})) {}

  // A patch must fit in a tile.
  const Smoother& SmootherOf(std::uint32_t level) const { return level == 2 ? narrow : wide; }

  gpu::Kernel sources;
  Smoother narrow, wide;
  TileSolver tiles;
  gpu::Kernel measure;
  SumCondenser condenser;
  gpu::Kernel report;
};

// Records one solve. A level is known by its cells per tile, along one side.
class Solve {
 public:
  Solve(const Kernels& kernels, const PassContext& context, const gpu::Image& potential,
        const PoissonGrid& grid)
      : kernels_(kernels), context_(context), potential_(potential), grid_(grid) {}

  void SetUp(const gpu::Image& walls) const {
    kernels_.tiles.Prepare(context_, grid_, walls);
    context_.commands.Label("poisson sources");
    Run(kernels_.sources, Strips(kernels_.sources), grid_.finest,
        {{"strip_sums", Image("strip means")}});
    kernels_.tiles.FindSourceMeans(context_, grid_, Image("strip means"), Image("source means"));
  }

  void Cycle() const {
    context_.commands.Label("poisson down");
    for (std::uint32_t level = grid_.finest; level > 1; level /= 2) Smooth(&Smoother::down, level);
    kernels_.tiles.Solve(context_, grid_, Image("right side", 1), Image("smoothed", grid_.finest),
                         Unknowns(1));
    context_.commands.Label("poisson up");
    for (std::uint32_t level = 2; level <= grid_.finest; level *= 2) Smooth(&Smoother::up, level);
  }

  void ReportResidual(const gpu::Buffer& table) const {
    const std::string squares = grid_.NameOf("squares");
    const gpu::Groups groups = Strips(kernels_.measure);
    context_.commands.Label("poisson residual");
    Run(kernels_.measure, groups, grid_.finest, {{"partial_sums", context_.state.buffer(squares)}});
    const PartialSums sums = kernels_.condenser.Record(context_, grid_, squares,
                                                       groups[0] * groups[1], kMostReportedSums);
    context_.commands.Label(kPoissonCoarsest);
    grid_.Dispatch(context_, kernels_.report, {1, 1, 1}, {.sum_count = sums.count},
                   {{"partial_sums", sums.buffer}, {"residual_table", table}});
  }

 private:
  void Smooth(gpu::Kernel Smoother::* way, std::uint32_t level) const {
    const Smoother& smoother = kernels_.SmootherOf(level);
    gpu::Resources images = {{"level_smoothed", Image("smoothed", level)},
                             {"coarser_unknowns", Unknowns(level / 2)},
                             {"coarser_right_side", Image("right side", level / 2)}};
    if ((smoother.*way).Uses("patch_rims")) images.emplace("patch_rims", Image("rims", level));
    Run(smoother.*way, smoother.Cover(grid_, level), level, std::move(images));
  }

  void Run(const gpu::Kernel& kernel, const gpu::Groups& groups, std::uint32_t level,
           gpu::Resources resources) const {
    resources.insert({{"level_unknowns", Unknowns(level)},
                      {"level_right_side", Image("right side", level)},
                      {"source_means", Image("source means")}});
    grid_.Dispatch(context_, kernel, groups, {.cells_per_tile = level}, std::move(resources));
  }

  gpu::Groups Strips(const gpu::Kernel& kernel) const {
    return kernel.Cover(grid_.width * grid_.finest / 2, grid_.height);
  }

  const gpu::Image& Unknowns(std::uint32_t level) const {
    return level == grid_.finest ? potential_ : Image("correction", level);
  }

  const gpu::Image& Image(std::string_view part, std::uint32_t level = 0) const {
    return context_.state.image(grid_.NameOf(part, level));
  }

  const Kernels& kernels_;
  const PassContext& context_;
  const gpu::Image& potential_;
  PoissonGrid grid_;
};

class Poisson : public Pass {
 public:
  explicit Poisson(const PassSource& source)
      : declared_(source.declared),
        potential_(source.grid()),
        walls_(source.grid("walls")),
        residual_(GetNamed(source.compiler.schema().tables, source.ValueOf("residual"), "table")),
        kernels_(source) {}

  void Declare(const SizeContext& sizes, Layout& layout) const override {
    const PoissonGrid grid = CheckedGrid(sizes);
    const std::string cause = sizes.Of(potential_).cause;
    const auto image = [&](gpu::Format format, std::uint32_t columns, std::uint32_t rows,
                           std::uint32_t layers = 0) {
      return Allocation{gpu::ImageShape{format, grid.width * columns, grid.height * rows, layers,
                                        sizes.device.quirks.grid_padding},
                        cause};
    };
    using enum gpu::Format;
    layout[grid.NameOf("right side", 1)] = image(kFloat, 1, 1);
    for (std::uint32_t level = 2; level <= grid.finest; level *= 2) {
      const Allocation quads = image(kFloat4, level / 2, level / 2);
      layout[grid.NameOf("right side", level)] = quads;
      layout[grid.NameOf("smoothed", level)] = quads;
      layout[grid.NameOf("correction", level / 2)] = image(kFloat, level / 2, level / 2);
      if (!sizes.device.quirks.slow_storage_buffers) continue;
      const gpu::Groups groups = kernels_.SmootherOf(level).Cover(grid, level);
      layout[grid.NameOf("rims", level)] = {gpu::ImageShape{kFloat4, groups[0] * Smoother::kPatches,
                                                            groups[1] * Smoother::kPatches, 4},
                                            cause};
    }
    layout[grid.NameOf("strip means")] = image(kFloat, grid.finest / 2, 1);
    layout[grid.NameOf("source means")] = image(kFloat, 1, 1);
    layout[grid.NameOf("shapes")] = image(kUint, 1, 1, 1);
    const gpu::Groups measured = kernels_.measure.Cover(grid.width * grid.finest / 2, grid.height);
    SumCondenser::Declare(grid.NameOf("squares"), std::uint64_t{measured[0]} * measured[1], layout);
    TileSolver::Declare(grid, sizes.device, cause, layout);
  }

  void Record(const PassContext& context) const override {
    const Storage& state = context.state;
    const Solve solve(kernels_, context, state.image(potential_.resource),
                      CheckedGrid(context.sizes));
    const auto cycles =
        static_cast<int>(context.sizes.parameters.Size(model::ValueOf(declared_, "cycles")));
    solve.SetUp(state.image(walls_.resource));
    for (int cycle = 0; cycle < cycles; ++cycle) solve.Cycle();
    solve.ReportResidual(state.buffer(residual_.resource));
  }

 private:
  PoissonGrid CheckedGrid(const SizeContext& sizes) const {
    const gpu::ImageShape tiles = sizes.Of(walls_).image();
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
    return {walls_.name, tiles.width, tiles.height, finest};
  }

  const v1::Pass& declared_;
  const model::StateArray& potential_;
  const model::StateArray& walls_;
  const model::StateArray& residual_;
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
  Require(model::FlatGrid(model, pass.over(), "poisson").type() == v1::DATA_TYPE_FLOAT,
          "poisson must be over a grid of float");
  Require(model::FlatGrid(model, value("walls"), "poisson").type() == v1::DATA_TYPE_UINT,
          "'walls' must name a grid of uint");
  Require(
      GetNamed(manifest.model().tables(), value("residual"), "table").type() == v1::DATA_TYPE_FLOAT,
      "'residual' must name a table of float");
  model::CheckSize(model, value("cycles"));
}

}  // namespace

Primitive PoissonPrimitive() {
  return {{.name = "poisson",
           .function = {"float", "ivec2 cell"},
           .keys = {{"walls"}, {"inflow", {"float", "ivec2 tile"}}, {"cycles"}, {"residual"}},
           .check = CheckPoisson,
           .cycles_key = "cycles"},
          Make<Poisson>};
}

}  // namespace throng::engine
