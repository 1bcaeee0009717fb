// The example models show what their sources report.

#include <algorithm>
#include <cmath>
#include <numeric>

#include "tests/server/harness.h"

namespace throng::test {
namespace {

using testing::DoubleNear;

// The medians over some groups of the paper's size, once they have settled.
std::map<std::string, double> Settled(const std::string& zones) {
  std::map<std::string, std::vector<double>> samples;
  for (std::uint64_t seed = 1; seed <= 5; ++seed) {
    Sim school("couzin", "agents=100 " + zones, {.seed = seed, .machine = &FastMachine()});
    for (const auto& [stat, value] : school.Step(700).Stats()) samples[stat].push_back(value);
  }
  std::map<std::string, double> medians;
  for (auto& [stat, values] : samples) {
    std::ranges::sort(values);
    medians[stat] = values[values.size() / 2];
  }
  return medians;
}

// Couzin and others (2002) tell the states apart by low and high polarisation and angular momentum.
TEST(Couzin, SwarmsMillsAndSchoolsAsTheZoneOfOrientationWidens) {
  const auto swarm = Settled("orientation=0 attraction=14");
  EXPECT_LT(swarm.at("polarisation"), 0.35);
  EXPECT_LT(swarm.at("milling"), 0.35);

  const auto torus = Settled("orientation=2 attraction=14");
  EXPECT_LT(torus.at("polarisation"), 0.35);
  EXPECT_GT(torus.at("milling"), 0.6);

  const auto parallel = Settled("orientation=10 attraction=10");
  EXPECT_GT(parallel.at("polarisation"), 0.9);
  EXPECT_LT(parallel.at("milling"), 0.35);
}

Sim Pair(const std::string& attraction) {
  Sim pair("particle_life", "radius=10 core=0.3 strength=0.05 friction=0.25 " + attraction);
  pair.WriteAgents(
      {{"x", {40, 45}}, {"y", {40, 40}}, {"vx", {0, 0}}, {"vy", {0, 0}}, {"species", {0, 1}}});
  return pair;
}

TEST(ParticleLife, MutualAttractionEndsAtTheEdgeOfTheCore) {
  const std::vector<double> x = Pair("attraction=1").Step(300).Agents().at("x");
  EXPECT_THAT(x, testing::ElementsAre(DoubleNear(41, 1e-3), DoubleNear(44, 1e-3)));
}

// Both are pushed the same way with the force 1 - |2 r - 1 - core| / (1 - core), so they keep their
// distance and reach the speed strength force / friction.
TEST(ParticleLife, UnrequitedAttractionMakesAChase) {
  const double speed = 0.05 * (1 - std::abs(2 * 0.5 - 1.3) / 0.7) / 0.25;
  EXPECT_THAT(Pair("attraction.0.1=1 attraction.1.0=-1").Step(100).Agents().at("vx"),
              testing::Each(DoubleNear(speed, 1e-4)));
}

TEST(ParticleLife, KindsThatLikeOnlyThemselvesSeparate) {
  std::string params = "agents=600 width=60 height=40 attraction=-0.5 ";
  for (int kind = 0; kind < 6; ++kind) params += fmt::format("attraction.{0}.{0}=1 ", kind);
  Sim soup("particle_life", params, {.machine = &FastMachine()});
  EXPECT_NEAR(soup.Step().Stats().at("mean_kin"), 1.0 / 6, 0.06);
  EXPECT_GT(soup.Step(400).Stats().at("mean_kin"), 0.8);
}

// Of a(t) and b(t + lag).
double Correlation(const std::vector<double>& a, const std::vector<double>& b, std::size_t lag) {
  const auto mean = [](const auto& v) {
    return std::reduce(v.begin(), v.end()) / static_cast<double>(v.size());
  };
  double both = 0;
  double aa = 0;
  double bb = 0;
  for (std::size_t t = 0; t + lag < a.size(); ++t) {
    const double da = a[t] - mean(a);
    const double db = b[t + lag] - mean(b);
    both += da * db;
    aa += da * da;
    bb += db * db;
  }
  return both / std::sqrt(aa * bb);
}

// In Lotka and Volterra's cycle the predators follow the prey by a quarter of a period.
TEST(Predators, BothSurviveInCyclesWithTheWolvesBehind) {
  Sim land("predators", "", {.preset = "cycles", .machine = &FastMachine()});
  std::vector<double> sheep;
  std::vector<double> wolves;
  for (int sample = 0; sample < 80; ++sample) {
    const auto stats = land.Step(10).Stats();
    sheep.push_back(stats.at("animals.0"));
    wolves.push_back(stats.at("animals.1"));
    ASSERT_EQ(stats.at("refused_births"), 0);
  }
  EXPECT_GT(std::ranges::min(wolves), 0);
  EXPECT_GT(std::ranges::min(sheep), 0);
  constexpr std::size_t kLag = 5;
  EXPECT_GT(Correlation(sheep, wolves, kLag), 0.3);
  EXPECT_LT(Correlation(wolves, sheep, kLag), -0.3);
}

// Each cell feeds at most `gain` in every `regrowth` steps, and a sheep needs 1 in each.
TEST(Predators, WithoutWolvesTheGrassLimitsTheSheep) {
  Sim land("predators",
           "wolves=0 agents=200 width=50 height=40 capacity=4000 gain.0=12 regrowth=30",
           {.preset = "cycles"});
  const double most = 50 * 40 * 12 / 30.0;
  EXPECT_THAT(land.Step(500).Stats().at("population"),
              testing::AllOf(testing::Gt(0.6 * most), testing::Lt(1.2 * most)));
}

}  // namespace
}  // namespace throng::test
