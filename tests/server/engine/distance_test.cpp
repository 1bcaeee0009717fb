// The distance primitive, in a model that does nothing else, against geometry and against
// Dijkstra's method on the CPU.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <queue>
#include <random>

#include "server/manifest/load_model.h"
#include "server/passes/primitives.h"
#include "tests/server/engine/model_suite.h"
#include "tests/server/ensembles.h"

namespace throng::test {
namespace {

constexpr float kNoWay = 1e30F;
constexpr float kWallMark = 1;
constexpr float kGoalMark = 2;

// With `clutter`, a rule draws a new plan in every third step.
model::Files DistanceModel(const std::string& keys) {
  return {{"model.toml", R"(step = [
  { function = "scatter", over = "plan" },
  { function = "is_goal", primitive = "distance", )" +
                             keys + R"( },
  { function = "note_slope", over = "slope" },
]
start = [{ function = "start" }]
draw = [{ function = "ground", over = "pixels" }]
world = { size = ["columns * across", "rows * down"], boundary = "boundary" }
[grids]
plan = { type = "float", size = ["columns", "rows"] }
way = { type = "float", size = ["columns", "rows"] }
slope = { type = "vec4", size = ["columns", "rows"] }
[parameters]
agents = { type = "int", default = 1, min = 1, max = 1 }
columns = { type = "int", default = 40, min = 1, max = 1000 }
rows = { type = "int", default = 30, min = 1, max = 1000 }
across = { type = "float", default = 1, min = 0.001, max = 1000 }
down = { type = "float", default = 1, min = 0.001, max = 1000 }
boundary = { type = "choice", choices = ["reflect", "wrap"], default = "reflect" }
clutter = { type = "float", default = 0, min = 0, max = 1 }
)"},
          {"rules.glsl", R"(void start(inout Agent agent) {}
void scatter(ivec2 texel) {
  if (params.clutter == 0.0 || step_number % 3u != 0u) return;
  store_plan(texel, random() < params.clutter ? 1.0 : random() < 0.01 ? 2.0 : 0.0);
}
bool is_wall(ivec2 texel) { return plan_at(texel) == 1.0; }
bool is_goal(ivec2 texel) { return plan_at(texel) == 2.0; }
void note_slope(ivec2 texel) {
  store_slope(texel, way_downhill((vec2(texel) + 0.5) * vec2(params.across, params.down)).xyxy);
})"},
          {"draw.glsl", "vec3 ground(vec2 pixel) { return vec3(0); }"}};
}

model::Files UsualDistanceModel() { return DistanceModel(R"(over = "way", blocked = "is_wall")"); }

using Distance = ModelSuite<UsualDistanceModel>;

struct FloorPlan {
  std::string Params() const {
    return fmt::format("columns={} rows={} across={} down={} boundary={} ", columns, rows, across,
                       down, wraps ? "wrap" : "reflect");
  }

  // -1 beyond an edge that does not wrap.
  int Beside(int texel, int dx, int dy) const {
    const int x = texel % columns + dx;
    const int y = texel / columns + dy;
    if (!wraps && (x < 0 || x >= columns || y < 0 || y >= rows)) return -1;
    return (y + rows) % rows * columns + (x + columns) % columns;
  }

  bool IsOpen(int texel) const { return texel >= 0 && marks[texel] != kWallMark; }

  // By steps to the eight neighbours, but not between two walls.
  std::vector<double> Dijkstra() const {
    std::vector<double> ways(marks.size(), kNoWay);
    std::priority_queue<std::pair<double, int>> queue;
    for (int texel = 0; texel < columns * rows; ++texel) {
      if (marks[texel] == kGoalMark) queue.emplace(0, texel);
    }
    while (!queue.empty()) {
      const auto [minus_way, texel] = queue.top();
      queue.pop();
      if (ways[texel] != kNoWay) continue;
      ways[texel] = -minus_way;
      for (int i = 0; i < 9; ++i) {
        const int dx = i % 3 - 1;
        const int dy = i / 3 - 1;
        if (!IsOpen(Beside(texel, dx, dy))) continue;
        if (!IsOpen(Beside(texel, dx, 0)) && !IsOpen(Beside(texel, 0, dy))) continue;
        queue.emplace(minus_way - std::hypot(dx * across, dy * down), Beside(texel, dx, dy));
      }
    }
    return ways;
  }

  Sim Solved(const std::shared_ptr<const engine::Program>& program) const {
    Sim sim(program, Params());
    sim.WriteGrid("plan", marks).Step();
    return sim;
  }

  int columns = 0;
  int rows = 0;
  double across = 1;
  double down = 1;
  bool wraps = false;
  std::vector<float> marks = std::vector<float>(static_cast<std::size_t>(columns) * rows);
};

FloorPlan Cluttered(FloorPlan plan, unsigned percent, unsigned seed) {
  std::mt19937 random(seed);
  for (float& mark : plan.marks) mark = random() % 100 < percent ? kWallMark : 0;
  for (int i = 0; i < 3; ++i) plan.marks[random() % plan.marks.size()] = kGoalMark;
  return plan;
}

// Interpolation rounds a front off, so the error is one of excess.
TEST_F(Distance, IsNearlyEuclideanInTheOpen) {
  for (FloorPlan plan :
       {FloorPlan{150, 120}, FloorPlan{150, 120, 0.25, 0.25, true}, FloorPlan{150, 120, 3, 2}}) {
    SCOPED_TRACE(plan.Params());
    plan.marks[20 * 150 + 30] = kGoalMark;
    const std::vector<float> ways = plan.Solved(program).Grid("way");
    for (int texel = 0; texel < 150 * 120; ++texel) {
      const auto apart = [&](int offset, int size) {
        return plan.wraps ? std::remainder(offset, size) : offset;
      };
      const double straight = std::hypot(plan.across * apart(texel % 150 - 30, 150),
                                         plan.down * apart(texel / 150 - 20, 120));
      ASSERT_GE(ways[texel], 0.9999 * straight) << texel;
      ASSERT_LE(ways[texel], straight + 0.5 * plan.across) << texel;
    }
  }
}

TEST_F(Distance, GoesRoundTheEndOfAWall) {
  FloorPlan plan{101, 100};
  for (int y = 0; y < 70; ++y) plan.marks[y * 101 + 50] = kWallMark;
  plan.marks[10 * 101 + 10] = kGoalMark;
  const double taut = 2 * std::hypot(39.5, 59.5) + 1;
  EXPECT_NEAR(plan.Solved(program).Grid("way")[10 * 101 + 90], taut, 0.01 * taut);
}

TEST_F(Distance, DoesNotLeakThroughADiagonalWall) {
  FloorPlan plan{30, 30};
  for (int i = 0; i < 30; ++i) plan.marks[i * 30 + i] = kWallMark;
  plan.marks[20] = kGoalMark;
  const std::vector<float> ways = plan.Solved(program).Grid("way");
  for (int texel = 0; texel < 900; ++texel) {
    ASSERT_EQ(ways[texel] == kNoWay, texel % 30 <= texel / 30) << texel;
  }
}

// A path in eight directions is longer than a free one by at most 1 / cos of half their widest gap.
TEST_F(Distance, IsBoundedByDijkstraAmongRandomWallsAndLeadsDownhill) {
  unsigned seed = 0;
  for (const FloorPlan& empty :
       {FloorPlan{70, 45}, FloorPlan{33, 64, 1, 1, true}, FloorPlan{50, 50, 0.1, 1.5},
        FloorPlan{1, 40, 1, 1, true}, FloorPlan{2, 2, 1, 1, true}, FloorPlan{1, 1}}) {
    for (const unsigned percent : {0, 20, 40}) {
      const FloorPlan plan = Cluttered(empty, percent, ++seed);
      SCOPED_TRACE(plan.Params() + std::to_string(percent));
      const double gap = std::atan(std::max(plan.across / plan.down, plan.down / plan.across));
      const Sim sim = plan.Solved(program);
      const std::vector<float> ways = sim.Grid("way");
      const std::vector<float> slopes = sim.Grid("slope");
      const std::vector<double> stepped = plan.Dijkstra();
      for (int texel = 0; texel < plan.columns * plan.rows; ++texel) {
        ASSERT_EQ(ways[texel] == kNoWay, stepped[texel] == kNoWay) << texel;
        ASSERT_LE(ways[texel], 1.0001 * stepped[texel]) << texel;
        ASSERT_GE(ways[texel], 0.9999 * std::cos(gap / 2) * stepped[texel]) << texel;
        const float x = slopes[std::size_t{4} * texel];
        const float y = slopes[std::size_t{4} * texel + 1];
        ASSERT_NEAR(std::hypot(x, y), ways[texel] > 0 && ways[texel] < kNoWay ? 1 : 0, 1e-3);
        ASSERT_TRUE(x == 0 || ways.at(plan.Beside(texel, x > 0 ? 1 : -1, 0)) < ways[texel]);
        ASSERT_TRUE(y == 0 || ways.at(plan.Beside(texel, 0, y > 0 ? 1 : -1)) < ways[texel]);
      }
    }
  }
}

// Longer than the 65,535 iterations after which lavapipe ends a loop.
TEST_F(Distance, FollowsACorridorOfEightyThousandTexels) {
  FloorPlan plan{400, 401};
  for (int y = 1; y < 401; y += 2) {
    for (int x = 0; x < 399; ++x) plan.marks[y * 400 + x + (y % 4 == 1 ? 0 : 1)] = kWallMark;
  }
  plan.marks[0] = kGoalMark;
  // Each of the 400 bends saves 2 - sqrt 2.
  const double length = 201 * 399 + 400 - 400 * (2 - std::numbers::sqrt2);
  EXPECT_NEAR(plan.Solved(program).Grid("way").back(), length, 1e-4 * length);
}

TEST_F(Distance, HasTheSameBitsWithTheKernelsOfAGpu) {
  // Unlike those of the harness, it has wide workgroups.
  gpu::DeviceOptions options{.choice = "cpu", .validate = true};
  options.quirks = {.crashes_on_constants = true, .waits_at_fences = true};
  const Machine machine(options);
  const auto for_gpu = std::make_shared<engine::Program>(
      machine.device, model::LoadModel("sample", UsualDistanceModel(), engine::Primitives()));
  const FloorPlan plan = Cluttered({200, 150, 1, 0.7, true}, 25, 1);
  EXPECT_TRUE(plan.Solved(for_gpu).Grid("way") == plan.Solved(program).Grid("way"));
}

TEST_F(Distance, FollowsEveryChangeOfThePlanAndTheWorld) {
  FloorPlan plan = Cluttered({40, 30}, 20, 1);
  Sim sim = plan.Solved(program);
  const auto is_as_if_fresh = [&] {
    return sim.Step().Grid("way") == plan.Solved(program).Grid("way");
  };
  sim.WriteGrid("way", plan.marks);
  EXPECT_TRUE(is_as_if_fresh());
  *std::ranges::find(plan.marks, kGoalMark) = kWallMark;
  sim.WriteGrid("plan", plan.marks);
  EXPECT_TRUE(is_as_if_fresh());
  plan.wraps = true;
  sim.Set(plan.Params());
  EXPECT_TRUE(is_as_if_fresh());
  plan.down = 2;
  sim.Set(plan.Params());
  EXPECT_TRUE(is_as_if_fresh());
  plan = Cluttered({25, 50}, 20, 2);
  sim.Set(plan.Params()).WriteGrid("plan", plan.marks);
  EXPECT_TRUE(is_as_if_fresh());
  std::ranges::replace(plan.marks, kGoalMark, 0.0F);
  EXPECT_THAT(sim.WriteGrid("plan", plan.marks).Step().Grid("way"), testing::Each(kNoWay));
}

TEST_F(Distance, IsTheSameInAnEnsembleWhileARuleMovesTheWalls) {
  v1::Ensemble settings;
  settings.set_steps(5);
  std::vector<v1::EnsembleRun> runs;
  std::vector<std::string> hashes;
  for (const char* params : {"clutter=0.1", "clutter=0.4 boundary=wrap", "clutter=0"}) {
    runs.push_back(RunOf(runs.size(), params));
    hashes.push_back(Sim(program, params, {.seed = runs.back().seed()}).Step(5).Hash());
  }
  const EnsembleResults together = RunEnsemble(program, settings, runs);
  EXPECT_EQ(together.Hashes(), hashes);
  EXPECT_EQ(together.LargestBatch(), 3);
}

TEST_F(Distance, FailsRatherThanStopsShortWhenTexelsAreNeedles) {
  FloorPlan plan{1000, 12, 0.001, 1};
  plan.marks[0] = kGoalMark;
  EXPECT_THAT(ErrorOf([&] { plan.Solved(program); }), testing::HasSubstr("nearer to square"));
}

TEST_F(Distance, SaysWhatIsWrongWithItsDeclaration) {
  const auto error_with = [](const std::string& keys) {
    return ErrorOf([&] { CompileModel(DistanceModel(keys)); });
  };
  EXPECT_THAT(error_with(R"(over = "slope")"), testing::HasSubstr("over a grid of float"));
  EXPECT_THAT(error_with(R"(over = "way", radius = 3)"), testing::HasSubstr("no 'radius'"));
  EXPECT_THAT(error_with(R"(over = "way", blocked = "solid")"),
              testing::HasSubstr("bool solid(ivec2 texel)"));
}

}  // namespace
}  // namespace throng::test
