// Physarum's `scale` multiplies every length.

#include <cmath>

#include "tests/server/harness.h"

namespace throng::test {
namespace {

// The lag along x at which the autocorrelation of the first trail of a square world falls to 0.3.
double GrainOf(const Sim& sim) {
  const int side = static_cast<int>(sim.Describe().world_size(0));
  const std::vector<float> trail = sim.Grid("trail");
  const auto at = [&](int x, int y) { return trail[4 * (y * side + x % side)]; };
  double mean = 0;
  for (int i = 0; i < side * side; ++i) mean += at(i, i / side) / static_cast<double>(side * side);
  double threshold = 0;
  double before = 0;
  for (int lag = 0; lag < side; ++lag) {
    double sum = 0;
    for (int i = 0; i < side * side; ++i) {
      sum += (at(i, i / side) - mean) * (at(i + lag, i / side) - mean);
    }
    if (lag == 0) threshold = 0.3 * sum;
    if (sum < threshold) return lag - (sum - threshold) / (sum - before);
    before = sum;
  }
  return side;
}

TEST(PhysarumScale, ThePatternGrowsWithTheWorld) {
  const auto grain_at = [](double scale) {
    Sim sim("physarum", "agents=60000 width=256 height=256 sensor_distance=12",
            {.preset = "coral", .machine = &FastMachine()});
    sim.Set(fmt::format("scale={}", scale), /*reset=*/true);
    EXPECT_EQ(sim.Describe().world_size(0), 256 * scale);
    EXPECT_EQ(sim.Agents().at("x").size(), 60000 * scale * scale);
    return GrainOf(sim.Step(40));
  };
  const double usual = grain_at(1);
  for (const double scale : {0.5, 2.0}) EXPECT_NEAR(grain_at(scale) / usual, scale, 0.25 * scale);
}

// A box of radius r adds the variance r (r + 1) / 3 along an axis.
TEST(PhysarumScale, TheVarianceOfDiffusionGrowsWithItsSquare) {
  constexpr int kSide = 41;
  constexpr int kMiddle = kSide / 2;
  std::vector<float> spot(4 * kSide * kSide);
  spot[4 * (kMiddle * kSide + kMiddle)] = 1;
  for (const char* terrain : {"false", "true"}) {
    for (const double scale : {0.1, 0.5, 1.0, 1.3, 4.0}) {
      Sim sim("physarum", fmt::format("agents=1 width={0} height={0} scale={1} terrain={2} "
                                      "blur_radius=2 diffusion=0.9 deposit=0 decay=0 evaporation=0",
                                      kSide, scale, terrain));
      const std::vector<float> trail = sim.WriteGrid("trail", spot).Step().Grid("trail");
      double variance = 0;
      for (int i = 0; i < kSide * kSide; ++i) {
        variance += trail[4 * i] * std::pow(i % kSide - kMiddle, 2);
      }
      EXPECT_NEAR(variance / (scale * scale), 0.9 * 2, 1e-4) << scale << " " << terrain;
    }
  }
}

TEST(PhysarumScale, TheAgentsWaitForTheResetThatGrowsTheWorld) {
  Sim sim("physarum", "agents=100 width=20 height=10");
  const std::string unscaled = Sim("physarum", "agents=100 width=20 height=10").Step(3).Hash();
  EXPECT_EQ(sim.Set("scale=3").Step(3).Hash(), unscaled);
  sim.Set("", /*reset=*/true);
  EXPECT_EQ(sim.Agents().at("x").size(), 900);
  EXPECT_THAT(sim.Describe().world_size(), testing::ElementsAre(60, 30));
}

}  // namespace
}  // namespace throng::test
