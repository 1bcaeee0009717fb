// Results that others have published. The figures that it prints are those of docs/validation.md.

#include <algorithm>
#include <limits>
#include <random>

#include "tests/server/reference.h"

namespace throng::test {
namespace {

Sim Start(const std::string& model, const std::string& params, std::uint64_t seed) {
  return Sim(model, params, {.seed = seed, .machine = &FastMachine()});
}

void Report(const std::string& what, double measured, double published, double tolerance) {
  fmt::print("{:<58} {:8.3f}   reference {:8.3f} +- {:.3g}\n", what, measured, published,
             tolerance);
  EXPECT_NEAR(measured, published, tolerance) << what;
}

TEST(Published, VicsekOrderFallsWithNoise) {
  for (const auto& [noise, order] :
       {std::pair(1.0, 0.946), {2, 0.793}, {3, 0.558}, {4, 0.265}, {5, 0.065}, {kTau, 0.044}}) {
    // Near the transition single runs scatter by about 0.025.
    const int seeds = noise == 4 ? 12 : 3;
    double sum = 0;
    for (int seed = 0; seed < seeds; ++seed) {
      Sim sim = Start("vicsek", fmt::format("noise={}", noise), seed);
      sim.Step(1000);
      for (int sample = 0; sample < 300; ++sample) sum += sim.Step(10).Stats()["order"];
    }
    Report(fmt::format("vicsek, noise {:.3g}: order", noise), sum / 300 / seeds, order, 0.03);
  }
}

// The mean number of agents in the 3 x 3 x 3 cells of side 2 around an agent.
double MeanBlockCount(const Table& agents) {
  // With a rim of empty cells.
  constexpr int kSide = 13;
  std::vector<int> cells;
  std::vector<int> counts(kSide * kSide * kSide);
  for (std::size_t i = 0; i < agents.at("x").size(); ++i) {
    int cell = 0;
    for (const char* axis : {"x", "y", "z"}) {
      cell = cell * kSide + 1 +
             std::clamp(static_cast<int>(std::floor((agents.at(axis)[i] + 11) / 2)), 0, 10);
    }
    ++counts[cells.emplace_back(cell)];
  }
  double sum = 0;
  for (const int cell : cells) {
    for (int k = 0; k < 27; ++k)
      sum += counts[cell + ((k / 9 - 1) * kSide + k / 3 % 3 - 1) * kSide + k % 3 - 1];
  }
  return sum / static_cast<double>(cells.size());
}

TEST(Published, CirclesMessageCount) {
  std::mt19937_64 random(0);
  // The published start. std::uniform_real_distribution gave it until GCC 16 changed the method.
  const auto coordinate = [&] { return static_cast<float>(random()) * 0x1p-64f * 22 - 11; };
  Table agents;
  for (int i = 0; i < 22 * 22 * 22; ++i) {
    for (const char* axis : {"x", "y", "z"}) agents[axis].push_back(coordinate());
  }
  Sim sim = Start("circles", "", 0);
  sim.WriteAgents(agents);
  double sum = 0;
  for (int step = 0; step < 200; ++step, sim.Step()) sum += MeanBlockCount(sim.Agents());
  Report("circles, width 22: agents in the surrounding cells", sum / 200, 181.420, 0.01);
}

// The offset to the nearest other agent that passes the test.
Vec ToNearest(const Table& agents, std::size_t i, Vec world,
              const std::function<bool(std::size_t)>& counts) {
  Vec nearest = std::numeric_limits<double>::infinity();
  for (std::size_t j = 0; j < agents.at("x").size(); ++j) {
    const Vec offset = Offset(PositionOf(agents, i), PositionOf(agents, j), world);
    if (j != i && counts(j) && std::abs(offset) < std::abs(nearest)) nearest = offset;
  }
  return nearest;
}

struct Chase {
  // For red and blue.
  std::array<double, 2> flockmate{};
  std::array<double, 2> approach{};
};

Chase MeasureChase(const std::string& params, int seeds) {
  const Vec world(450, 200);
  Chase chase;
  for (int seed = 0; seed < seeds; ++seed) {
    Sim sim =
        Start("markov", "amount=10,20,0,0 width=450 height=200 time_step=0.1 " + params, seed);
    Table now = sim.Step(600).Agents();
    for (int step = 0; step < 600; ++step) {
      const Table next = sim.Step().Agents();
      const std::vector<double>& species = now.at("species");
      for (std::size_t i = 0; i < 30; ++i) {
        const auto s = static_cast<int>(species[i]);
        const double weight = 1.0 / (seeds * 600 * (s == 0 ? 10 : 20));
        const Vec enemy = ToNearest(now, i, world, [&](std::size_t j) { return species[j] != s; });
        const Vec move = Offset(PositionOf(now, i), PositionOf(next, i), world);
        chase.flockmate[s] +=
            weight *
            std::abs(ToNearest(now, i, world, [&](std::size_t j) { return species[j] == s; }));
        chase.approach[s] += weight * (move / Unit(enemy)).real();
      }
      now = next;
    }
  }
  return chase;
}

// The reference is one run of a plain implementation, with no stated tolerance.
// We allow 20 % on distances, and half the jitter on the approach.
TEST(Published, MarkovTable) {
  const std::vector<std::pair<std::string, Chase>> rows = {
      {"", {{6.9, 10.8}, {3.2, -3.7}}},
      {"interaction=0.5", {{9.4, 8.0}, {-0.3, -0.3}}},
      {"interaction=0.5 coherence=0.5", {{48, 35}, {0, 0}}}};
  for (const auto& [params, expected] : rows) {
    // There the reds' distance varies by 3.5 from run to run, twice the tolerance.
    const Chase measured = MeasureChase(params, params == "interaction=0.5" ? 60 : 12);
    for (const int s : {0, 1}) {
      const std::string what = fmt::format("markov {}, {}: ", params.empty() ? "defaults" : params,
                                           s == 0 ? "red" : "blue");
      Report(what + "flockmate", measured.flockmate[s], expected.flockmate[s],
             0.2 * expected.flockmate[s]);
      Report(what + "approach", measured.approach[s], expected.approach[s], 0.5);
    }
  }
}

}  // namespace
}  // namespace throng::test
