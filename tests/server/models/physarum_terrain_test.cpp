// Physarum among food and walls, and its modulation.

#include <algorithm>
#include <cmath>

#include "tests/server/harness.h"

namespace throng::test {
namespace {

constexpr int kSide = 32;
constexpr int kTexels = kSide * kSide;

Sim Arena(const std::string& params) {
  return Sim("physarum", "width=32 height=32 boundary=reflect respawn=0 " + params);
}

// One texel thick, so that its texels touch only at their corners.
std::vector<float> DiagonalWall() {
  std::vector<float> walls(kTexels);
  for (int i = 0; i < kSide; ++i) walls[i * kSide + i] = 1;
  return walls;
}

Table AgentsAboveTheDiagonal() {
  Table agents;
  for (int i = 0; i < 200; ++i) {
    agents["x"].push_back(17.5 + i % 14);
    agents["y"].push_back(0.5 + i % 15);
  }
  return agents;
}

TEST(PhysarumTerrain, NeitherAgentsNorTrailCrossAThinWall) {
  for (const std::string mode :
       {"speed=5 blur_radius=3", "speed=0.5 crowding=true", "couriers=true"}) {
    Sim sim = Arena("terrain=true " + mode);
    const Table agents = sim.WriteGrid("obstacles", DiagonalWall())
                             .WriteAgents(AgentsAboveTheDiagonal())
                             .Step(60)
                             .Agents();
    for (std::size_t i = 0; i < 200; ++i)
      EXPECT_GT(std::floor(agents.at("x")[i]), std::floor(agents.at("y")[i])) << mode;
    const std::vector<float> trail = sim.Grid("trail");
    for (int i = 0; i < 4 * kTexels; ++i) {
      if (i / 4 % kSide <= i / 4 / kSide) {
        ASSERT_EQ(trail[i], 0) << mode;
      }
    }
    EXPECT_GT(sim.Stats()["trail_total"], 1);
  }
}

TEST(PhysarumTerrain, AgentsDoNotSenseThroughAWall) {
  std::vector<float> beyond(4UL * kTexels);
  for (int i = 0; i < 4 * kTexels; ++i)
    beyond[i] = i % 4 < 3 && i / 4 % kSide < i / 4 / kSide ? 9 : 0;
  const auto walk = [](const std::vector<float>& walls, const std::vector<float>& trail) {
    return Arena("terrain=true sensor_distance=9")
        .WriteGrid("obstacles", walls)
        .WriteGrid("trail", trail)
        .WriteAgents(AgentsAboveTheDiagonal())
        .Step(10)
        .Agents();
  };
  const std::vector<float> no_trail(beyond.size());
  EXPECT_EQ(walk(DiagonalWall(), beyond), walk(DiagonalWall(), no_trail));
  EXPECT_NE(walk(std::vector<float>(kTexels), beyond), walk(std::vector<float>(kTexels), no_trail));
}

TEST(PhysarumTerrain, FoodLaysTrailLikeSoManyAgents) {
  Sim sim =
      Arena("agents=10 boundary=wrap deposit=0.25 evaporation=0 food_strength=6 food_radius=1.2");
  // The disc holds a texel and its four neighbours.
  sim.Point("food", 8.5, 8.5).Step();
  EXPECT_NEAR(sim.Stats()["trail_total"], 0.25 * (10 + 5 * 6), 1e-4);
}

TEST(PhysarumTerrain, AQuickStrokeLeavesAnUnbrokenWallThatCanBeErased) {
  Sim sim = Arena("agents=10 brush_radius=0.5");
  sim.Point("obstacle", 2.5, 9.5).Step().Point("obstacle", 29.5, 9.5).Step().Point("");
  std::vector<float> expected(kTexels);
  std::fill_n(expected.begin() + 9L * kSide + 2, 28, 1.0F);
  EXPECT_EQ(sim.Grid("obstacles"), expected);
  expected[9 * kSide + 20] = 0;
  EXPECT_EQ(sim.Point("erase", 20.5, 9.5).Step().Grid("obstacles"), expected);
}

TEST(PhysarumTerrain, ACrowdedAgentWaitsAndLaysNothing) {
  Sim sim = Arena(
      "terrain=true crowding=true speed=1 deposit=1 evaporation=0 attraction=0 sensor_distance=1");
  std::vector<float> trail(4UL * kTexels);
  trail[4 * (10 * kSide + 11) + 3] = 1;
  sim.WriteAgents({{"x", {10.5, 20.5}}, {"y", {10.5, 20.5}}, {"heading", {0, 0}}})
      .WriteGrid("trail", trail);
  EXPECT_THAT(sim.Step().Agents().at("x"),
              testing::Pointwise(testing::DoubleNear(1e-3), {10.5, 21.5}));
  EXPECT_NEAR(sim.Stats()["trail_total"], 1, 1e-5);
}

TEST(PhysarumTerrain, TakesNoMemoryWhileItIsOff) {
  const auto bytes = [](const std::string& size) {
    return Arena("agents=1 " + size).Describe().memory_bytes();
  };
  // The trail, its spare and the counters, and nothing else that grows with the width.
  EXPECT_LE(bytes("width=132") - bytes("width=32"), 100 * kSide * (16 + 16 + 4 + 12) + 256);
}

TEST(PhysarumModulation, SpeedDoublesWithTheTrailAndTheMap) {
  for (const std::string terrain : {"false", "true"}) {
    Sim sim = Arena(
        "modulated=true speed=1 sensor_distance=1 speed_by_trail=2 trail_midpoint=1 "
        "speed_by_map=-2 terrain=" +
        terrain);
    std::vector<float> trail(4UL * kTexels);
    for (std::size_t i = 0; i < trail.size(); i += 4) trail[i] = 3;
    sim.WriteGrid("trail", trail).WriteGrid("modulation", std::vector(kTexels, 0.25F));
    sim.WriteAgents({{"x", {10}}, {"y", {10}}, {"heading", {0}}});
    EXPECT_NEAR(sim.Step().Agents().at("x")[0], 10 + std::exp2(2 * 0.75 - 2 * 0.25), 1e-3);
  }
}

}  // namespace
}  // namespace throng::test
