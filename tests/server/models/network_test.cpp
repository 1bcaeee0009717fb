// The tubes against Kirchhoff's laws and their own steady states.

#include <algorithm>
#include <array>
#include <cmath>

#include "tests/server/harness.h"

namespace throng::test {
namespace {

constexpr int kWidth = 16;
constexpr int kHeight = 12;
constexpr int kNodes = kWidth * kHeight;
constexpr std::array<std::array<int, 2>, 4> kTubes = {{{1, 0}, {1, 1}, {0, 1}, {-1, 1}}};

std::vector<float> Marks(const std::vector<int>& nodes) {
  std::vector<float> grid(kNodes);
  for (const int node : nodes) grid[node] = 1;
  return grid;
}

Sim Mesh(const std::string& params, const std::vector<int>& food) {
  Sim sim("network",
          "width=16 height=12 resolution=1 arrangement=none agents=5 sweeps=40 " + params);
  sim.WriteGrid("food", Marks(food));
  return sim;
}

TEST(NetworkModel, PressureObeysKirchhoffsLawForEachPairOfSources) {
  const std::vector<int> food = {17, 30, 100, 105, 150, 190};
  Sim sim = Mesh("time_step=0.01", food);
  const std::vector<float> conductance = sim.Step(5).Grid("conductance");
  const std::vector<float> pressure = sim.Step().Grid("pressure");
  const std::vector<float> places = sim.Grid("nodes");
  const auto at = [&](int node, int field) {
    return pressure[4 * (field / 4 * kNodes + node) + field % 4];
  };
  for (int field = 1; field < 6; ++field) {
    std::vector<double> outflow(kNodes);
    for (int tube = 0; tube < 4 * kNodes; ++tube) {
      if (conductance[tube] == 0) continue;
      const auto [dx, dy] = kTubes[tube % 4];
      const int from = tube / 4;
      const int to = from + dy * kWidth + dx;
      const double length = std::hypot(1.0 * dx + places[4L * to] - places[4L * from],
                                       1.0 * dy + places[4 * to + 1] - places[4 * from + 1]);
      const double flow =
          conductance[tube] / length * (at(from, field) - at(to, field) - at(from, 0) + at(to, 0));
      outflow[from] += flow;
      outflow[to] -= flow;
    }
    outflow[food[field]] -= 1;
    outflow[food[0]] += 1;
    EXPECT_THAT(outflow, testing::Each(testing::DoubleNear(0, 0.01))) << field;
  }
}

// A field is highest at its own source.
TEST(NetworkModel, SourcesAreNumberedInTheOrderOfTheirLastNodes) {
  // Several end in one row, and the patch of 3, 19 and 35 begins first but is the fifth to end.
  const std::vector<int> last_nodes = {7, 9, 15, 32, 35, 42, 127, 176, 184, 191};
  std::vector<int> food = last_nodes;
  food.insert(food.end(), {3, 19});
  Sim sim = Mesh("time_step=0.01", food);
  const std::vector<float> pressure = sim.Step(3).Grid("pressure");
  EXPECT_EQ(sim.Stats()["food_sources"], 10);
  for (int field = 0; field < 10; ++field) {
    const auto at = [&](int node) { return pressure[4 * (field / 4 * kNodes + node) + field % 4]; };
    EXPECT_EQ(std::ranges::max(last_nodes, {}, at), last_nodes[field]);
  }
}

// A lone tube carries the whole flow I, so D tends to I^exponent / (1 + saturation I^exponent).
TEST(NetworkModel, ACorridorSettlesAndItsDeadEndWithers) {
  std::vector<float> walls(kNodes, 1);
  std::fill_n(walls.begin() + kWidth, kWidth, 0.0F);
  Sim sim =
      Mesh("time_step=0.5 food_strength=2 exponent=1.5 saturation=0.5", {kWidth, kWidth + 10});
  const std::vector<float> conductance =
      sim.WriteGrid("obstacles", walls).Step(30).Grid("conductance");
  const double steady = std::sqrt(8) / (1 + 0.5 * std::sqrt(8));
  for (int x = 0; x < kWidth - 1; ++x) {
    EXPECT_NEAR(conductance[4L * (kWidth + x)], x < 10 ? steady : 0, 1e-3) << x;
  }
}

TEST(NetworkModel, NoTubeCrossesAThinWallAndCutOffFoodStaysFinite) {
  std::vector<int> wall(kHeight);
  for (int y = 0; y < kHeight; ++y) wall[y] = y * kWidth + y;
  Sim sim = Mesh("", {5, 47, 10 * kWidth + 1});
  const std::vector<float> conductance =
      sim.WriteGrid("obstacles", Marks(wall)).Step(40).Grid("conductance");
  // The tubes that would pass between two of the wall's texels.
  for (int y = 0; y + 1 < kHeight; ++y) EXPECT_EQ(conductance[4 * (y * kWidth + y + 1) + 3], 0);
  EXPECT_THAT(sim.Grid("pressure"),
              testing::Each(testing::AllOf(testing::Gt(-1e9), testing::Lt(1e9))));
  EXPECT_EQ(sim.Stats()["food_sources"], 3);
}

TEST(NetworkModel, AQuickStrokeLeavesAnUnbrokenWall) {
  Sim sim("network", "width=100 height=8 resolution=1 arrangement=none agents=5 brush_radius=0.5");
  sim.Point("obstacle", 2.5, 3.5).Step().Point("obstacle", 90.5, 3.5).Step();
  std::vector<float> expected(800);
  std::fill_n(expected.begin() + 302, 89, 1.0F);
  EXPECT_EQ(sim.Grid("obstacles"), expected);
}

TEST(NetworkModel, BothModelsGetTheSameMazeFromASeed) {
  const std::string world = "width=48 height=48 agents=5";
  const auto walls = [](const std::string& model, const std::string& params, std::uint64_t seed) {
    return Sim(model, params, {.preset = "maze", .seed = seed}).Grid("obstacles");
  };
  EXPECT_EQ(walls("network", world + " resolution=1", 4), walls("physarum", world, 4));
  EXPECT_NE(walls("physarum", world, 5), walls("physarum", world, 4));
}

}  // namespace
}  // namespace throng::test
