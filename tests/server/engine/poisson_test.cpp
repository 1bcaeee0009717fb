// The poisson primitive, in a model that does nothing else, against the equations solved on the
// CPU.

#include <fmt/format.h>
#include <rapidcheck.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <numbers>

#include "server/manifest/load_model.h"
#include "server/passes/primitives.h"
#include "tests/server/engine/poisson_problem.h"
#include "tests/server/harness.h"

namespace throng::test {
namespace {

using testing::HasSubstr;

constexpr std::string_view kPass =
    R"(function = "source", primitive = "poisson", over = "potential", walls = "walls", )"
    R"(inflow = "inflow", cycles = "cycles", residual = "residuals")";

model::Files PoissonModel(std::string_view pass = kPass) {
  return {{"model.toml", "step = [{ " + std::string(pass) + R"( }]
draw = [{ function = "ground", over = "pixels" }]
world = { size = ["width", "height"], boundary = "reflect" }
tables.residuals = { type = "float", size = "1" }
[grids]
potential = { type = "float", size = ["fineness * width", "fineness * height"] }
density = { type = "float", size = ["fineness * width", "fineness * height"] }
walls = { type = "uint", size = ["width", "height"] }
speeds = { type = "float", size = ["width", "height"] }
[parameters]
agents = { type = "int", default = 1, min = 1, max = 1 }
width = { type = "int", default = 1, min = 1, max = 1000 }
height = { type = "int", default = 1, min = 1, max = 1000 }
fineness = { type = "int", default = 16, min = 1, max = 64 }
cycles = { type = "int", default = 1, min = 0, max = 100 }
)"},
          {"rules.glsl", R"(float source(ivec2 cell) { return density_at(cell); }
float inflow(ivec2 tile) { return speeds_at(tile); })"},
          {"draw.glsl", "vec3 ground(vec2 pixel) { return vec3(0); }"}};
}

double GreatestDifference(const std::vector<double>& a, const std::vector<double>& b) {
  double greatest = 0;
  for (std::size_t i = 0; i < a.size(); ++i) {
    const double difference = std::abs(a[i] - b[i]);
    greatest = std::isnan(difference) ? HUGE_VAL : std::max(greatest, difference);
  }
  return greatest;
}

double Greatest(const std::vector<double>& values) {
  return GreatestDifference(values, std::vector<double>(values.size()));
}

std::vector<double> Potential(const Sim& sim) {
  const std::vector<float> values = sim.Grid("potential");
  return {values.begin(), values.end()};
}

double Residual(const Sim& sim) { return sim.TableValues("residuals")[0]; }

class Poisson : public testing::Test {
 protected:
  static void SetUpTestSuite() { program = CompileModel(PoissonModel()); }
  static void TearDownTestSuite() { program.reset(); }

  static void Build(Sim& sim, const Problem& problem) {
    std::vector<float> walls(problem.walls.size());
    std::ranges::transform(problem.walls, walls.begin(),
                           [](std::uint32_t bits) { return std::bit_cast<float>(bits); });
    sim.WriteGrid("walls", walls).WriteGrid("speeds", problem.speeds);
    sim.WriteGrid("density", problem.density);
  }

  // Each step does this many cycles.
  static Sim Pose(const Problem& problem, int cycles = 1,
                  const std::shared_ptr<const engine::Program>& solver = program,
                  const SimOptions& options = {}) {
    Sim sim(solver,
            fmt::format("width={} height={} fineness={} cycles={}", problem.width, problem.height,
                        problem.fineness, cycles),
            options);
    Build(sim, problem);
    return sim;
  }

  // With no sources the solution is zero, so the potential is the error. It starts as the distance
  // through the maze, which is as smooth as an error can be, and so hardly shows in the residual.
  static void ExpectSmoothErrorToFade(Problem problem) {
    std::ranges::fill(problem.density, 0);
    std::ranges::fill(problem.speeds, 0);
    Sim sim = Pose(problem);
    sim.WriteGrid("potential", problem.Distances());
    double before = Greatest(Potential(sim));
    for (int cycle = 1; cycle <= 3; ++cycle) {
      const double after = Greatest(Potential(sim.Step()));
      EXPECT_GE(before / after, 5) << "in cycle " << cycle;
      before = after;
    }
  }

  static void ExpectFivefoldGains(Sim sim, int cycles) {
    double before = Residual(sim.Set("cycles=0").Step());
    sim.Set("cycles=1");
    std::string gains;
    for (int cycle = 1; cycle <= cycles; ++cycle) {
      const double after = Residual(sim.Step());
      EXPECT_GE(before / after, 5) << "in cycle " << cycle;
      gains += fmt::format("{:.1f} ", before / after);
      before = after;
    }
    RecordProperty(fmt::format("gains_{}_{}", sim.Describe().world_size(0), cycles), gains);
  }

  static inline std::shared_ptr<const engine::Program> program;
};

TEST_F(Poisson, MatchesADirectSolveOnSmallRandomMazes) {
  EXPECT_TRUE(rc::check([] {
    const int fineness = *rc::gen::element(2, 4, 8, 16);
    const auto side = rc::gen::resize(100, rc::gen::inRange(1, 1 + 48 / std::max(fineness, 8)));
    const int width = *side;
    const int height = *side;
    const auto percent = *rc::gen::element(0U, 20U, 40U, 60U, 100U);
    const Problem problem =
        RandomWalls({width, height, fineness}, percent, *rc::gen::arbitrary<unsigned>());
    const std::vector<double> expected = problem.SolveDirectly();
    const std::vector<double> found = problem.WithoutMeans(Potential(Pose(problem, 8).Step()));
    RC_ASSERT(GreatestDifference(found, expected) < 1e-4 * Greatest(expected) + 1e-7);
  }));
}

// With more tiles than a block, and with finer cells than lavapipe allows.
TEST_F(Poisson, MatchesADirectSolveWithTheKernelsOfAGpu) {
  const gpu::Device device({.validate = true, .quirks = gpu::Quirks{.crashes_on_constants = true}});
  const auto solver = std::make_shared<engine::Program>(
      device, model::LoadModel("sample", PoissonModel(), engine::Primitives()));
  for (const Problem& problem : {RandomWalls({20, 15, 2}, 40, 1), RandomWalls({1, 1, 64}, 40, 1)}) {
    const std::vector<double> expected = problem.SolveDirectly();
    const std::vector<double> found =
        problem.WithoutMeans(Potential(Pose(problem, 8, solver).Step()));
    EXPECT_LT(GreatestDifference(found, expected), 1e-4 * Greatest(expected)) << problem.fineness;
  }
  ExpectFivefoldGains(Pose(RandomWalls({6, 5, 64}, 40, 1), 1, solver), 3);
}

// cos(kx) cos(ly) has no slope at the rim, and its Laplacian is -(k^2 + l^2) times itself.
TEST_F(Poisson, ConvergesOnACosineAtSecondOrder) {
  const double k = 2 * std::numbers::pi / 3;
  const double l = std::numbers::pi / 2;
  std::vector<double> errors;
  for (const int fineness : {4, 8, 16, 32}) {
    Problem problem(3, 2, fineness);
    std::vector<double> exact(problem.cells);
    for (int cell = 0; cell < problem.cells; ++cell) {
      const auto [row, column] = std::div(cell, problem.columns);
      exact[cell] = std::cos(k * (column + 0.5) / fineness) * std::cos(l * (row + 0.5) / fineness);
      problem.density[cell] = static_cast<float>(-(k * k + l * l) * exact[cell]);
    }
    const std::vector<double> found = problem.WithoutMeans(Potential(Pose(problem, 8).Step()));
    errors.push_back(GreatestDifference(found, exact));
  }
  for (std::size_t i = 1; i < errors.size(); ++i) {
    EXPECT_NEAR(std::log2(errors[i - 1] / errors[i]), 2, 0.1);
  }
}

// In a square room the flow is v = -2q (position - centre): speed q at each wall, pointing in.
TEST_F(Poisson, FluidEntersThroughTheWallsAtTheGivenSpeed) {
  Problem room(1, 1, 16);
  room.speeds = {0.2F};
  const std::vector<double> potential = Potential(Pose(room, 8).Step());
  for (int x = 1; x < 16; ++x) {
    EXPECT_NEAR(16 * (potential[x] - potential[x - 1]), -2 * 0.2 * (x / 16.0 - 0.5), 1e-5);
  }
}

TEST_F(Poisson, ReportsTheTrueResidual) {
  const Problem problem = RandomWalls({7, 5, 16}, 45, 1);
  Sim sim = Pose(problem);
  for (int cycle = 0; cycle < 2; ++cycle) {
    const double expected = problem.RelativeResidual(Potential(sim.Step()));
    EXPECT_NEAR(Residual(sim), expected, 0.01 * expected);
  }
}

TEST_F(Poisson, EachCycleCutsTheResidualFivefoldInMazesOfAnySize) {
  for (const auto [width, height] : {std::array{12, 8}, std::array{96, 64}}) {
    SCOPED_TRACE(width);
    Problem problem = Maze({width, height, 16}, DeadEnds::kOpened, 1);
    ExpectFivefoldGains(Pose(problem), 3);

    // Further on, the rounding of a large potential would set a floor. With no sources there is
    // none, so the slowest errors get time to show.
    const std::vector<float> error = Pose(problem).Step().Grid("potential");
    std::ranges::fill(problem.density, 0);
    std::ranges::fill(problem.speeds, 0);
    Sim unforced = Pose(problem);
    unforced.WriteGrid("potential", error).Step();
    ExpectFivefoldGains(std::move(unforced), 8);
  }
}

// At this size the elimination has three stages.
TEST_F(Poisson, EachCycleCutsTheErrorFivefoldAmongWallsOfAnyKind) {
  const Problem floor(150, 120, 2);
  const std::map<std::string, Problem> problems = {
      {"open floor", floor},
      {"scattered walls", RandomWalls(floor, 25, 1)},
      {"sealed rooms", RandomWalls(floor, 55, 1)},
      {"loops", Maze(floor, DeadEnds::kOpened, 1)},
      {"perfect maze", Maze(floor, DeadEnds::kKept, 1)},
      {"serpentine", Serpentine(floor)}};
  for (const auto& [name, problem] : problems) {
    SCOPED_TRACE(name);
    ExpectSmoothErrorToFade(problem);
  }
}

TEST_F(Poisson, SolvesACorridorThroughAThirdOfAMillionTiles) {
  ExpectSmoothErrorToFade(Serpentine({600, 560, 2}));
}

TEST_F(Poisson, EarlierWallsLeaveNoTrace) {
  Problem problem = RandomWalls({40, 35, 2}, 30, 1);
  Sim sim = Pose(RandomWalls({40, 35, 2}, 60, 2));
  for (const int tile : {0, 655}) {
    problem.walls[tile] ^= kRight;
    Build(sim.Step(), problem);
    sim.WriteGrid("potential", std::vector<float>(problem.cells));
    EXPECT_EQ(Potential(sim.Step()), Potential(Pose(problem).Step()));
  }
}

TEST_F(Poisson, ThreadsSlicesAndTheKernelsOfAGpuChangeNoBit) {
  const Problem problem = RandomWalls({150, 120, 4}, 35, 1);
  const auto hash_on = [&](Machine& machine, bool sliced) {
    const auto solver = std::make_shared<engine::Program>(
        machine.device, model::LoadModel("sample", PoissonModel(), engine::Primitives()));
    return Pose(problem, 1, solver, {.machine = &machine, .sliced = sliced}).Step().Hash();
  };
  const std::string alone = hash_on(MachineWith(1), false);
  EXPECT_EQ(hash_on(MachineWith(8), false), alone);
  EXPECT_EQ(hash_on(MachineWith(8, true), true), alone);
}

TEST_F(Poisson, SealedRoomsWithUnbalancedSourcesNeitherDivergeNorDrift) {
  Problem problem = RandomWalls({12, 8, 16}, 55, 2);
  problem.walls[0] = kRight | kBelow;
  problem.density[0] = 1000;
  ASSERT_GT(problem.Regions().size(), 5);
  Sim sim = Pose(problem);
  const std::vector<double> settled = Potential(sim.Step(10));
  const std::vector<double> later = Potential(sim.Step(200));
  EXPECT_LT(problem.RelativeResidual(later), 1e-4);
  EXPECT_LT(GreatestDifference(later, settled), 1e-4 * Greatest(settled));
}

TEST_F(Poisson, NoSourcesGiveNoPotential) {
  Sim sim = Pose({3, 2, 16}, 3);
  EXPECT_EQ(Greatest(Potential(sim.Step())), 0);
  EXPECT_EQ(Residual(sim), 0);
}

TEST_F(Poisson, RefusesSizesThatItCannotSolve) {
  for (const char* fineness : {"fineness=1", "fineness=12"}) {
    EXPECT_THAT(ErrorOf([&] { Sim(program, fineness); }), HasSubstr("must be 2, 4, 8"));
  }
  if (program->device.info().quirks.cuts_loops) {
    EXPECT_THAT(ErrorOf([&] { Sim(program, "fineness=64"); }), HasSubstr("16 or 32 times"));
  }
}

TEST_F(Poisson, SaysWhatItsDeclarationLacks) {
  const auto error_with = [](std::string_view from, std::string_view to) {
    std::string pass(kPass);
    pass.replace(pass.find(from), from.size(), to);
    return ErrorOf([&] { CompileModel(PoissonModel(pass)); });
  };
  EXPECT_THAT(error_with(R"(cycles = "cycles", )", ""), HasSubstr("poisson needs"));
  EXPECT_THAT(error_with(R"("potential")", R"("walls")"), HasSubstr("over a grid of float"));
  EXPECT_THAT(error_with(R"("walls")", R"("speeds")"), HasSubstr("a grid of uint"));
  EXPECT_THAT(error_with(R"("residuals")", R"("residual")"), HasSubstr("residuals"));
}

}  // namespace
}  // namespace throng::test
