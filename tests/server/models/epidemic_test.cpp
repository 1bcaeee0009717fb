// The example epidemic agrees with bond percolation, as Mark Newman (2002) shows that it must.

#include <cmath>
#include <string>
#include <utility>

#include "tests/server/transfers.h"

namespace throng::test {
namespace {

// The chance that a contact carries the infection before the agent has recovered.
double Transmissibility(double transmission, double recovery) {
  return transmission / (1 - (1 - transmission) * (1 - recovery));
}

// An outbreak that takes off reaches the share s = 1 - exp(-degree T s) of a random graph.
TEST(Epidemic, FinalSizeOnARandomGraphMatchesBondPercolation) {
  constexpr double kAgents = 20'000;
  for (const auto& [transmission, recovery] : {std::pair{0.3, 1.0}, {0.25, 0.5}}) {
    double share = 1;
    for (int i = 0; i < 100; ++i) {
      share = 1 - std::exp(-6 * Transmissibility(transmission, recovery) * share);
    }
    double sum = 0;
    for (std::uint64_t seed = 0, outbreaks = 0; outbreaks < 4; ++seed) {
      ASSERT_LT(seed, 30);
      Sim sim("epidemic",
              fmt::format("agents={} graph=random degree=6 transmission={} recovery={}", kAgents,
                          transmission, recovery),
              {.seed = seed, .machine = &FastMachine()});
      while (sim.Stats().at("infected") > 0) sim.Step(10);
      const double reached = sim.Stats().at("recovered") / kAgents;
      if (reached < 0.01) continue;
      sum += reached;
      ++outbreaks;
    }
    // One outbreak has a standard deviation of up to 0.007.
    EXPECT_NEAR(sum / 4, share, 0.012);
  }
}

// On a star of paths that are 2 links long, each path is a trial of its own.
TEST(Epidemic, EachLinkOfATreeCarriesItWithTheExactChance) {
  constexpr int kPaths = 10'000;
  std::string edges;
  for (int i = 1; i <= kPaths; ++i) edges += fmt::format("0,{0}\n{1},{0}\n", i, kPaths + i);
  Sim sim("epidemic", fmt::format("agents={} transmission=1 recovery=1", 2 * kPaths + 1));
  GiveFile(sim, "contacts", edges);
  // The infected first transmit, and only then recover.
  EXPECT_EQ(sim.Step().Stats().at("infected"), kPaths);
  EXPECT_EQ(sim.Stats().at("recovered"), 1);

  const double chance = Transmissibility(0.2, 0.3);
  sim.Set("transmission=0.2 recovery=0.3").Step(100);
  EXPECT_NEAR(sim.Stats().at("recovered") - 1 - kPaths, kPaths * chance,
              4 * std::sqrt(kPaths * chance * (1 - chance)));
}

TEST(Epidemic, ACheckpointKeepsItsEdgeList) {
  Sim sim("epidemic", "agents=6 transmission=0.5");
  GiveFile(sim, "contacts", "0,1\n4,1\n2,5\n");
  Sim loaded(sim.Step(2).Save(), DefaultMachine());
  EXPECT_EQ(loaded.Step(5).Hash(), sim.Step(5).Hash());
  EXPECT_EQ(EndsOf(loaded.Set("agents=60", true)), (std::vector<LinkEnds>{{0, 1}, {1, 4}, {2, 5}}));
}

TEST(Epidemic, AContactIsDrawnBetweenItsAgents) {
  Sim sim("epidemic", "agents=400 transmission=0 recovery=0");
  sim.WriteAgents({{"x", {30, 60, 10}}, {"y", {20, 60, 90}}});
  GiveFile(sim, "contacts", "source,target\n");
  const Pixels without = sim.Draw(200, 200);
  GiveFile(sim, "contacts", "0,1\n");
  const Pixels with = sim.Draw(200, 200);
  EXPECT_GT(with.at(90, 80)[2], without.at(90, 80)[2] + 20);
  EXPECT_EQ(with.at(95, 75), without.at(95, 75));
}

}  // namespace
}  // namespace throng::test
