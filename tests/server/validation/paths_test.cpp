// The first seeds of examples/paths.py, which runs the whole trial of docs/validation.md.

#include <optional>

#include "server/rpc/network_readback.h"
#include "tests/server/harness.h"

namespace throng::test {
namespace {

v1::NetworkMeasures Grow(const std::string& model, const std::string& preset, int steps,
                         std::uint64_t seed, const std::string& params = "") {
  Sim sim(model, params, {.preset = preset, .seed = seed, .machine = &FastMachine()});
  std::optional<rpc::NetworkReadback> readback;
  sim.Step(steps).Run(
      [&](auto& commands) { readback.emplace(sim.simulation(), std::nullopt, commands); });
  const v1::NetworkMeasures measures = readback->Extract(readback->Terrain()).measures();
  fmt::print("{} {} {} {}: {}\n", model, preset, seed, params, measures.ShortDebugString());
  return measures;
}

void ExpectOneRoute(const v1::NetworkMeasures& measures, double longest) {
  EXPECT_TRUE(measures.joined());
  EXPECT_EQ(measures.loops(), 0);
  EXPECT_LE(measures.stray_length(), 0.05 * measures.tree_length());
  EXPECT_LE(measures.length_ratio(), longest);
}

// The real mould's means, plus the spread that was published with them, as this is a single run.
void ExpectLikeTheMould(const v1::NetworkMeasures& measures) {
  EXPECT_EQ(measures.food_joined(), 36);
  EXPECT_LE(measures.length_ratio(), 1.75 + 0.30);
  EXPECT_LE(measures.path_ratio(), 0.85 + 0.04);
  EXPECT_GE(measures.tolerance(), 0.86 - 0.04);
}

TEST(Paths, TubesSolveAMaze) { ExpectOneRoute(Grow("network", "maze", 300, 1), 1.05); }

TEST(Paths, CouriersSolveAMaze) { ExpectOneRoute(Grow("physarum", "maze", 1200, 1), 1.15); }

TEST(Paths, TubesJoinThirtySixPoints) { ExpectLikeTheMould(Grow("network", "light", 200, 1)); }

TEST(Paths, AgentsJoinThirtySixPoints) { ExpectLikeTheMould(Grow("physarum", "network", 2000, 1)); }

TEST(Paths, NothingIsJoinedWithoutFood) {
  EXPECT_FALSE(Grow("network", "light", 50, 1, "food_strength=0").joined());
  EXPECT_FALSE(Grow("physarum", "network", 1000, 1, "food_strength=0").joined());
}

}  // namespace
}  // namespace throng::test
