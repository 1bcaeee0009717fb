// The flocking rules against all-pairs CPU versions, and cases that simulators often get wrong.

#include <algorithm>

#include "tests/server/reference.h"

namespace throng::test {
namespace {

using testing::DoubleNear;
using testing::Each;
using testing::ElementsAre;

struct Other {
  std::size_t index;
  Vec offset;
};

std::vector<Other> Within(const Table& agents, std::size_t i, double radius, Vec world) {
  std::vector<Other> others;
  for (std::size_t j = 0; j < agents.at("x").size(); ++j) {
    const Vec offset = Offset(PositionOf(agents, i), PositionOf(agents, j), world);
    if (j != i && std::abs(offset) < radius) others.push_back({j, offset});
  }
  return others;
}

// Checks one step of every agent against `move`, which returns its displacement.
Table ExpectStep(Sim& sim, Vec world, const std::function<Vec(const Table&, std::size_t)>& move) {
  const Table before = sim.Agents();
  Table after = sim.Step().Agents();
  for (std::size_t i = 0; i < before.at("x").size(); ++i) {
    const Vec expected = PositionOf(before, i) + move(before, i);
    EXPECT_LT(std::abs(Offset(expected, PositionOf(after, i), world)), 2e-4) << "agent " << i;
  }
  return after;
}

TEST(Boids, StepAsOnTheCpu) {
  const Vec world(401, 233);
  Sim sim("boids", "agents=131 width=401 height=233 max_force=0.4", {.seed = 3});
  sim.Step(5).Point("repel", 100, 50);
  std::vector<double> counts;
  const Table after = ExpectStep(sim, world, [&](const Table& boids, std::size_t i) {
    const Vec v = VelocityOf(boids, i);
    const auto steer = [&](Vec z) { return z == Vec() ? z : Limit(3.0 * Unit(z) - v, 0.4); };
    Vec away;
    Vec along;
    Vec towards;
    for (const auto& [j, offset] : Within(boids, i, 25, world)) away -= offset / std::norm(offset);
    for (const auto& [j, offset] : Within(boids, i, 50, world)) {
      along += VelocityOf(boids, j);
      towards += offset;
    }
    counts.push_back(Within(boids, i, 50, world).size());
    const Vec pointer = Offset(PositionOf(boids, i), {100, 50}, world);
    const Vec fright = 3 / (1 + std::norm(pointer / 400.0)) * steer(-pointer);
    return Limit(v + 1.5 * steer(away) + steer(along) + steer(towards) + fright, 3) *
           std::polar(1.0, 0.02 * (2 * Draw(3, 5, i)[0] - 1));
  });
  EXPECT_EQ(after.at("neighbours"), counts);
}

TEST(Boids, ChangingTheCountKeepsThoseThatRemain) {
  Sim sim("boids", "agents=300");
  Table expected = sim.Step(20).Agents();
  for (auto& [column, values] : expected) values.resize(130);
  sim.Set("agents=130");
  EXPECT_EQ(sim.Agents(), expected);

  const Table fresh = Sim("boids", "agents=500").Agents();
  for (auto& [column, values] : expected) {
    values.insert(values.end(), fresh.at(column).begin() + 130, fresh.at(column).end());
  }
  EXPECT_EQ(sim.Set("agents=500").Agents(), expected);

  // With storage in cell order, as a step leaves it.
  Sim twin("boids", "agents=300");
  EXPECT_EQ(twin.Step(20).Set("agents=130").Set("agents=500").Hash(), sim.Hash());
}

TEST(Markov, StepsAsOnTheCpu) {
  const Vec world(301, 199);
  Sim sim("markov",
          "amount=20,30,25,10 width=301 height=199 time_step=0.025 coherence=0.9 avoidance=0.7 "
          "interaction.2.1=0.8 coherence_left=0.2 avoidance_left=0.9 interaction_left=0.35",
          {.seed = 4});
  ExpectStep(sim, world, [&](const Table& flock, std::size_t i) {
    const auto sign = [](double u, double chance) { return u < chance ? 1.0 : -1.0; };
    const auto s = static_cast<int>(flock.at("species")[i]);
    std::array<Vec, 2> sums;
    std::array<double, 2> counts{};
    for (const auto& [j, offset] : Within(flock, i, s == 0 ? 100 : 75, world)) {
      const auto u = Draw(4, 0, i, j);
      const double d = std::max(std::abs(offset), 0.5);
      const bool own = flock.at("species")[j] == s;
      const double toward =
          s == 2 && flock.at("species")[j] == 1 ? 0.8 : std::array{1.0, 0.0, 0.5, 0.5}[s];
      const double f = own ? sign(u[0], 0.9) * d - sign(u[1], 0.7) * 14 * 14 * 14 / (d * d)
                           : sign(u[0], toward) * d;
      const double left = !own ? 0.35 : d < 14 ? 0.9 : 0.2;
      // With y down, left is a quarter turn towards -y.
      sums[own] += Unit(offset) * Vec(f, -0.5 * sign(u[2], left) * std::abs(f));
      ++counts[own];
    }
    const Vec drift =
        Limit(0.1 * (sums[0] / std::max(counts[0], 1.0) + sums[1] / std::max(counts[1], 1.0)), 8);
    const auto u = Draw(4, 0, i);
    return 0.25 * drift + 0.5 * sign(u[0], 0.5) * (u[1] < 0.5 ? Vec(1, 0) : Vec(0, 1));
  });
}

TEST(Markov, HasNoMemory) {
  Sim original("markov", "", {.preset = "cycle", .seed = 11});
  const Table present = original.Step(57).Agents();
  Sim heir("markov", "", {.preset = "cycle", .seed = 11, .start_step = 57});
  heir.WriteAgents(
      {{"x", present.at("x")}, {"y", present.at("y")}, {"species", present.at("species")}});
  EXPECT_EQ(heir.Step(80).Agents(), original.Step(80).Agents());
  EXPECT_EQ(heir.Hash(), original.Hash());
}

TEST(Markov, HasTheAmountsAskedFor) {
  auto stats = Sim("markov", "amount=7,0,12,1").Stats();
  const auto populations = [&] {
    return std::vector{stats["population.0"], stats["population.1"], stats["population.2"],
                       stats["population.3"]};
  };
  EXPECT_THAT(populations(), ElementsAre(7, 0, 12, 1));
  stats = Sim("markov", "agents=900").Stats();
  EXPECT_THAT(populations(), ElementsAre(300, 600, 0, 0));
}

TEST(Vicsek, StepsAsOnTheCpu) {
  Sim sim("vicsek", "agents=203 width=7.3 height=4.1 speed=0.5 noise=1", {.seed = 2});
  std::vector<double> headings;
  const Table after = ExpectStep(sim, {7.3, 4.1}, [&](const Table& agents, std::size_t i) {
    const Vec own = std::polar(1.0, agents.at("heading")[i]);
    Vec sum = own;
    for (const Other& other : Within(agents, i, 1, {7.3, 4.1}))
      sum += std::polar(1.0, agents.at("heading")[other.index]);
    headings.push_back(std::remainder(std::arg(sum) + Draw(2, 0, i)[0] - 0.5, kTau));
    return 0.5 * own;
  });
  EXPECT_THAT(after.at("heading"), testing::Pointwise(DoubleNear(1e-3), headings));
  Vec sum;
  for (const double heading : after.at("heading")) sum += std::polar(1.0, heading);
  EXPECT_NEAR(sim.Stats()["order"], std::abs(sum) / 203, 1e-6);
}

TEST(Flockers, StepAsOnTheCpu) {
  Sim sim("flockers", "agents=515 width=37 height=23");
  ExpectStep(sim, {37, 23}, [](const Table& birds, std::size_t i) {
    const std::vector<Other> others = Within(birds, i, 5, {37, 23});
    Vec sum;
    for (const auto& [j, offset] : others) {
      sum +=
          0.03 * offset - (std::abs(offset) < 1 ? 0.015 : 0) * offset + 0.05 * VelocityOf(birds, j);
    }
    return Unit(VelocityOf(birds, i) + sum / std::max<double>(others.size(), 1));
  });
}

TEST(Circles, PushWhenNearAndPullWhenFar) {
  Sim sim("circles", "width=2");
  sim.WriteAgents(
      {{"x", {0, 0.5, 90, 90, 50, 50}}, {"y", {0, 0, 0, 0, 0, 0}}, {"z", {0, 0, 0, 1.5, 0, 0}}});
  const Table after = sim.Step().Agents();
  const auto near = [](double value) { return DoubleNear(value, 1e-5); };
  EXPECT_THAT(after.at("x"), ElementsAre(near(-0.05), near(0.55), 90, 90, 50, 50));
  EXPECT_THAT(after.at("z"), ElementsAre(0, 0, near(0.05), near(1.45), 0, 0));
}

Table FlockersAfterAStep(const std::string& params, const Table& birds) {
  return Sim("flockers", "agents=1 " + params).WriteAgents(birds).Step().Agents();
}

TEST(HardCases, NeighboursAcrossASeamThatNoCellDivides) {
  EXPECT_THAT(FlockersAfterAStep("width=37 height=37", {{"x", {34, 1.5}}, {"y", {10, 10}}})
                  .at("neighbours"),
              Each(1));
}

TEST(HardCases, WorldsThatAreAnInexactMultipleOfTheRadius) {
  for (const auto& [side, radius] : {std::pair(0.7, 0.1), {3.0, 0.3}}) {
    Sim sim("flockers", fmt::format("agents=300 width={0} height={0} radius={1}", side, radius));
    const Table before = sim.Agents();
    const Table after = sim.Step().Agents();
    for (std::size_t i = 0; i < 300; ++i) {
      EXPECT_EQ(after.at("neighbours")[i], Within(before, i, radius, {side, side}).size());
    }
  }
}

TEST(HardCases, ARadiusBeyondHalfTheWorldCountsNobodyTwice) {
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    EXPECT_THAT(Sim("flockers", "agents=5 width=8 height=8 radius=6", {.seed = seed})
                    .Step()
                    .Agents()
                    .at("neighbours"),
                Each(4));
  }
}

TEST(HardCases, WrappingNeverLandsOnTheFarEdge) {
  const Table after = FlockersAfterAStep(
      "width=64 height=64", {{"x", {63, 0}}, {"y", {10, 40}}, {"vx", {1, -1e-9}}, {"vy", {0, 1}}});
  EXPECT_THAT(after.at("x"), ElementsAre(0, testing::AllOf(testing::Ge(0), testing::Lt(64))));
}

TEST(HardCases, CohesionPullsTowardsTheSeam) {
  const Table pair = {{"x", {1, 99}}, {"y", {50, 50}}, {"vx", {0, 0}}, {"vy", {1, 1}}};
  for (const std::string model : {"flockers", "boids"}) {
    Sim sim(model, "agents=1 width=100 height=100 alignment=0 separation=0" +
                       std::string(model == "boids" ? " noise=0" : ""));
    EXPECT_THAT(sim.WriteAgents(pair).Step().Agents().at("vx"),
                ElementsAre(testing::Lt(0), testing::Gt(0)))
        << model;
  }
}

TEST(HardCases, AlignmentTurnsByTheArcTangentOfItsWeight) {
  const Table after =
      FlockersAfterAStep("cohesion=0 separation=0",
                         {{"x", {50, 53}}, {"y", {50, 50}}, {"vx", {1, 0}}, {"vy", {0, 1}}});
  EXPECT_NEAR(std::arg(VelocityOf(after, 0)) * 360 / kTau, 2.862, 1e-3);
  EXPECT_NEAR(std::arg(VelocityOf(after, 1)) * 360 / kTau, 90 - 2.862, 1e-3);
}

TEST(HardCases, APileAtRestStaysFinite) {
  for (const std::string model : {"boids", "markov", "vicsek", "flockers", "circles"}) {
    Sim sim(model, "agents=64");
    Table pile = sim.Agents();
    pile.erase("id");
    for (auto& [column, values] : pile)
      std::ranges::fill(values, column == "x" || column == "y" ? 5 : 0);
    for (const auto& [column, values] : sim.WriteAgents(pile).Step(100).Agents()) {
      EXPECT_EQ(std::ranges::count_if(values, [](double v) { return std::isfinite(v); }), 64)
          << model << " " << column;
    }
  }
}

TEST(HardCases, EveryAgentMovesWhateverTheCount) {
  for (const std::uint32_t count : {1U, 63U, 65U, 257U, 65'535 * engine::kAgentGroupSize + 1}) {
    Sim sim("vicsek", fmt::format("agents={} width=9000 height=9000 speed=1", count));
    const Table before = sim.Agents();
    const Table after = sim.Step().Agents();
    std::uint32_t moved = 0;
    for (std::size_t i = 0; i < count; ++i) {
      const double distance =
          std::abs(Offset(PositionOf(before, i), PositionOf(after, i), {9000, 9000}));
      moved += std::abs(distance - 1) < 0.01;
    }
    EXPECT_EQ(moved, count);
  }
}

TEST(HardCases, NoDirectionIsPreferred) {
  for (const std::string model : {"boids", "flockers"}) {
    const std::string params =
        model == "boids" ? "agents=24 width=200 height=200" : "agents=24 width=14 height=14";
    // Rayleigh's test, on the angle and on its multiples that a grid's axes would favour.
    std::map<int, Vec> sums;
    for (std::uint64_t seed = 0; seed < 200; ++seed) {
      const Table agents =
          Sim(model, params, {.seed = seed, .machine = &FastMachine()}).Step(30).Agents();
      Vec mean;
      for (std::size_t i = 0; i < 24; ++i) mean += VelocityOf(agents, i);
      for (const int multiple : {1, 2, 4}) sums[multiple] += std::pow(Unit(mean), multiple);
    }
    // Exceeded by chance once in a thousand.
    for (const auto& [multiple, sum] : sums)
      EXPECT_LT(std::norm(sum) / 200, 6.9) << model << " x" << multiple;
  }
}

}  // namespace
}  // namespace throng::test
