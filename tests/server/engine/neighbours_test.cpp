// The neighbour search against all pairs.

#include <rapidcheck.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <random>

#include "tests/server/engine/sample_model.h"

namespace throng::test {
namespace {

using testing::Each;
using testing::HasSubstr;

const std::vector<std::string> kAxes = {"x", "y", "z"};

// Each agent notes how many neighbours it met, and a sum that tells which. Unless the manifest
// fixes the boundary, a parameter chooses it. A world that is fixed as open is also centred.
std::shared_ptr<const engine::Program> Probe(int dimensions, const std::string& fixed = "") {
  const std::string size = "{ type = 'float', default = 10, min = 1e-6, max = 1e9 }";
  return CompileModel(SampleModel(
      fmt::format(R"(step = [{{ function = "probe", primitive = "neighbours", radius = "radius" }}]
[fields]
position = {{ type = "vec{0}", columns = ["x", "y"{1}] }}
count = {{ type = "uint" }}
which = {{ type = "uint" }}
weight = {{ type = "uint" }}
[parameters]
radius = {2}
x = {2}
y = {2}
z = {2}
boundary = {{ type = "choice", choices = ["wrap", "reflect", "open"], default = "wrap" }})",
                  dimensions, dimensions == 3 ? ", 'z'" : "", size),
      R"(void probe(inout Agent agent) {
  agent.count = agent.which = 0u;
  for_each_neighbour(other, params.radius) {
    agent.count += 1u;
    agent.which += other.id * other.id * 2654435761u + other.id;
  }
  agent.weight = neighbour_weight;
})",
      fmt::format("{{ size = ['x', 'y'{}], boundary = '{}', centred = {} }}",
                  dimensions == 3 ? ", 'z'" : "", fixed.empty() ? "boundary" : fixed,
                  fixed == "open")));
}

struct Scatter {
  std::string Params() const {
    return fmt::format("x={} y={} z={} radius={} boundary={} crowd_limit=0", size[0], size[1],
                       size[2], radius, boundary);
  }

  double Distance(std::size_t i, std::size_t j) const {
    double sum = 0;
    for (int axis = 0; axis < dimensions; ++axis) {
      const double offset = agents.at(kAxes[axis])[j] - agents.at(kAxes[axis])[i];
      sum += std::pow(boundary == "wrap" ? std::remainder(offset, size[axis]) : offset, 2);
    }
    return std::sqrt(sum);
  }

  int dimensions;
  std::string boundary;
  std::array<float, 3> size;
  float radius;
  Table agents;
};

// Worlds from specks to slivers, radii from tiny to larger than the world, and agents that are
// spread out, clumped, on one point, on the edges, or far outside an open world.
Scatter RandomScatter(int dimensions, const std::string& fixed, std::uint32_t seed) {
  std::mt19937 random(seed);
  const auto uniform = [&](double low, double high) {
    return std::uniform_real_distribution(low, high)(random);
  };
  const auto scale = [&](double low, double high) {
    return static_cast<float>(std::pow(10, uniform(low, high)));
  };
  Scatter scatter{dimensions, std::array{"wrap", "reflect", "open"}[random() % 3]};
  if (!fixed.empty()) scatter.boundary = fixed;
  const float side = scale(-1, 4);
  for (float& size : scatter.size) size = side * scale(-1, 1);
  scatter.radius = side * scale(-3.5, 1);

  const std::size_t count = 1 + random() % 400;
  std::array<double, 3> clump{};
  double spread = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const bool new_clump = i == 0 || random() % 30 == 0;
    if (new_clump) spread = random() % 6 == 0 ? 0 : scatter.radius * scale(-0.5, 1.5);
    const double remoteness = scatter.boundary == "open" && random() % 4 == 0 ? -scale(0, 4) : 1;
    for (int axis = 0; axis < dimensions; ++axis) {
      const float size = scatter.size[axis];
      if (new_clump) clump[axis] = random() % 3 == 0 ? 0 : remoteness * uniform(0, size);
      double x = clump[axis] + spread * uniform(-1, 1);
      if (scatter.boundary != "open")
        x = std::min<double>(x - size * std::floor(x / size), std::nextafter(size, 0.0F));
      scatter.agents[kAxes[axis]].push_back(static_cast<float>(x));
    }
  }
  return scatter;
}

void CheckAgainstAllPairs(int dimensions, const std::string& fixed = "") {
  const auto probe = Probe(dimensions, fixed);
  int compared = 0;
  EXPECT_TRUE(rc::check([&] {
    const Scatter scatter = RandomScatter(
        dimensions, fixed, *rc::gen::resize(100, rc::gen::arbitrary<std::uint32_t>()));
    RC_LOG() << scatter.Params();
    const Table found = Sim(probe, scatter.Params()).WriteAgents(scatter.agents).Step().Agents();
    // Single precision may put a pair this close to the radius on either side of it.
    const double doubt = 1e-6 * scatter.radius +
                         (scatter.boundary == "wrap" ? 1.2e-7 * std::ranges::max(scatter.size) : 0);
    for (std::uint32_t i = 0; i < found.at("id").size(); ++i) {
      std::uint32_t count = 0;
      std::uint32_t which = 0;
      bool doubtful = false;
      for (std::uint32_t j = 0; j < found.at("id").size(); ++j) {
        const double distance = scatter.Distance(i, j);
        doubtful = doubtful || std::abs(distance - scatter.radius) < doubt;
        if (j == i || distance >= scatter.radius) continue;
        ++count;
        which += j * j * 2654435761U + j;
      }
      if (doubtful) continue;
      RC_ASSERT(found.at("count")[i] == count);
      RC_ASSERT(found.at("which")[i] == which);
      compared += count > 0;
    }
  }));
  EXPECT_GT(compared, 5000);
}

TEST(Neighbours, MatchAllPairsIn2D) { CheckAgainstAllPairs(2); }
TEST(Neighbours, MatchAllPairsIn3D) { CheckAgainstAllPairs(3); }

TEST(Neighbours, MatchAllPairsWithAFixedBoundary) {
  CheckAgainstAllPairs(2, "wrap");
  CheckAgainstAllPairs(2, "reflect");
  CheckAgainstAllPairs(3, "open");
}

TEST(Neighbours, FollowABoundaryThatChangesBetweenSteps) {
  Sim sim(Probe(2), "x=64 y=64 radius=5");
  sim.WriteAgents({{"x", {1, 63}}, {"y", {63, 1}}});
  EXPECT_THAT(sim.Step().Agents().at("count"), Each(1));
  EXPECT_THAT(sim.Set("boundary=reflect").Step().Agents().at("count"), Each(0));
  EXPECT_THAT(sim.Set("boundary=wrap").Step().Agents().at("count"), Each(1));
}

TEST(Neighbours, ExcludeAnAgentExactlyAtTheRadius) {
  Sim sim(Probe(2), "x=64 y=64 radius=5");
  EXPECT_THAT(sim.WriteAgents({{"x", {1, 4, 60}}, {"y", {1, 5, 1}}}).Step().Agents().at("count"),
              Each(0));
}

// Many blocks of the prefix sum.
// Up to 128 agents are searched in another way. The sum tells the order of the visits too.
TEST(Neighbours, AreMetInIdOrderInASmallWorld) {
  for (const std::string before : {"", "{ primitive = 'sort', radius = '1' },"}) {
    Sim sim(CompileModel(SampleModel(
                fmt::format(R"(step = [{}{{ function = 'probe', primitive = 'neighbours', radius = '9' }}]
                               fields = {{ position = {{ type = 'vec2' }}, met = {{ type = 'uint' }} }})", before),
                R"(void probe(inout Agent agent) {
                     agent.met = 0u;
                     for_each_neighbour(other, 2.5) agent.met = 200u * agent.met + other.id;
                     agent.met &= 0x7fffffffu;
                   })", "{ size = [200, 10], boundary = 'reflect' }")), "");
    // They stand in a row, with the last on the left.
    Table row;
    for (int id = 0; id < 150; ++id) {
      row["position_x"].push_back(150 - id);
      row["position_y"].push_back(5);
    }
    const Table found = sim.WriteAgents(row).Step().Set("agents=128").Step(2).Agents();
    for (std::uint32_t id = 2; id < 126; ++id) {
      const std::uint32_t met = ((200 * (id - 2) + id - 1) * 200 + id + 1) * 200 + id + 2;
      EXPECT_EQ(found.at("met")[id], met & 0x7fffffff) << id;
    }
    EXPECT_EQ(found.at("met")[127], 200 * 125 + 126);
  }
}

TEST(Neighbours, FindFourEachOnALargeLattice) {
  constexpr int kSide = 1000;
  Table lattice;
  for (int i = 0; i < kSide * kSide; ++i) {
    lattice["x"].push_back(i % kSide);
    lattice["y"].push_back(std::floor(i / double{kSide}));
  }
  Sim sim(Probe(2), "x=1000 y=1000 radius=1.2");
  EXPECT_EQ(std::ranges::count(sim.WriteAgents(lattice).Step().Agents().at("count"), 4),
            kSide * kSide);
}

Table Pile(std::size_t count) {
  return {{"x", std::vector(count, 5.0)}, {"y", std::vector(count, 5.0)}};
}

TEST(Crowding, IsExactUpToTheLimit) {
  Table crowd = Pile(500);
  crowd["x"].push_back(50);
  crowd["y"].push_back(50);
  Sim sim(Probe(2), "x=100 y=100 radius=1 crowd_limit=500");
  EXPECT_EQ(std::ranges::count(sim.WriteAgents(crowd).Step().Agents().at("count"), 499), 500);
  EXPECT_EQ(sim.Stats()["sampled_agents"], 0);
  EXPECT_EQ(sim.Set("crowd_limit=499").Step().Stats()["sampled_agents"], 500);
  EXPECT_EQ(sim.Set("crowd_limit=0").Step().Stats()["sampled_agents"], 0);
  EXPECT_EQ(sim.Stats()["sampled_steps"], 1);
}

TEST(Crowding, SamplesEvenlyAndSaysSo) {
  Sim sim(Probe(2), "radius=1 crowd_limit=100");
  const Table found = sim.WriteAgents(Pile(100'000)).Step().Agents();
  EXPECT_EQ(sim.Stats()["sampled_agents"], 100'000);
  EXPECT_THAT(found.at("weight"), Each(1000));
  EXPECT_THAT(found.at("count"), Each(testing::AnyOf(99, 100)));
}

// Every row of cells holds candidates, and about half of the searches cross the seam.
TEST(Crowding, SamplesWithoutBiasAcrossRows) {
  constexpr int kAgents = 8000;
  std::mt19937 random(1);
  std::uniform_real_distribution<float> place(0, 4.4F);
  Table cloud;
  for (const std::string& axis : kAxes) {
    std::generate_n(std::back_inserter(cloud[axis]), kAgents, [&] { return place(random); });
  }
  Sim sim(Probe(3), "x=4.5 y=4.5 z=4.5 radius=1");
  const Table exact = sim.WriteAgents(cloud).Step().Agents();
  const Table sampled = sim.Set("crowd_limit=50").Step().Agents();
  EXPECT_EQ(sim.Stats()["sampled_agents"], kAgents);
  EXPECT_THAT(sampled.at("count"), Each(testing::Le(50)));
  double all = 0;
  double estimate = 0;
  for (int i = 0; i < kAgents; ++i) {
    all += exact.at("count")[i];
    estimate += sampled.at("count")[i] * sampled.at("weight")[i];
  }
  // Each estimate is good to about a quarter, so their sum is good to 0.3 %.
  EXPECT_NEAR(estimate / all, 1, 0.015);
}

TEST(Crowding, SamplesTheSameWithAnyThreads) {
  const auto hash_on = [](Machine& machine) {
    Sim sim("boids", "agents=3000 width=300 height=200 crowd_limit=64", {.machine = &machine});
    EXPECT_GT(sim.Point("attract", 100, 100).Step(20).Stats()["sampled_agents"], 2000);
    return sim.Hash();
  };
  EXPECT_EQ(hash_on(MachineWith(1)), hash_on(MachineWith(8)));
}

// Only one agent searches, which keeps the exact case quick.
TEST(Crowding, ByDefaultIsExactOrFails) {
  model::Files files = SampleModel(
      R"(step = [{ function = "probe", primitive = "neighbours", radius = 1 }]
fields = { position = { type = "vec2", columns = ["x", "y"] }, count = { type = "uint" } })",
      R"(void probe(inout Agent agent) {
  if (agent.id == 0u) for_each_neighbour(other, 1.0) ++agent.count;
})");
  Sim sim(CompileModel(files), "");
  EXPECT_EQ(sim.WriteAgents(Pile(60'000)).Step().Agents().at("count")[0], 59'999);
  sim.WriteAgents(Pile(70'000));
  if (const std::string error = ErrorOf([&] { sim.Step(); }); error == "no error") {
    EXPECT_EQ(sim.Agents().at("count")[0], 69'999);
  } else {
    EXPECT_THAT(error, HasSubstr("crowd_limit"));
  }
}

}  // namespace
}  // namespace throng::test
