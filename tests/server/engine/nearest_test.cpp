// The nearest primitive against brute force.

#include <rapidcheck.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <set>

#include "tests/server/harness.h"

namespace throng::test {
namespace {

using Points = std::vector<std::array<double, 3>>;

constexpr int kSlots = 33;
constexpr double kWorldSide = 16;

// Each agent notes how many it found, and then their rows.
std::shared_ptr<const engine::Program> CompileSeekers(int dimensions) {
  const std::string manifest =
      fmt::format(R"(
    world = {{ size = [16, 16{}], boundary = "boundary" }}
    step = [{{ function = "seek", primitive = "nearest", count = "count" }}]
    draw = [{{ function = "black", over = "pixels" }}]
    fields.position = {{ type = "vec{}", columns = ["x", "y"{}] }}
    tables.found = {{ type = "uint", size = "33 * agents" }}
    [parameters]
    agents = {{ type = "int", default = 1, min = 1, max = 1000000 }}
    count = {{ type = "int", default = 5, min = 0, max = 32 }}
    reach = {{ type = "float", default = 1e18, min = 0, max = 1e18 }}
    boundary = {{ type = "choice", choices = ["open", "wrap"], default = "open" }})",
                  dimensions == 3 ? ", 16" : "", dimensions, dimensions == 3 ? R"(, "z")" : "");
  return CompileModel({{"model.toml", manifest},
                       {"draw.glsl", "vec3 black(vec2 pixel) { return vec3(0); }"},
                       {"rules.glsl", R"(
    void seek(inout Agent agent) {
      uint count = 0u;
      for_each_nearest(other, params.reach) found[33u * agent.row + ++count] = other.row;
      found[33u * agent.row] = count;
    })"}});
}

// By their number of dimensions.
std::map<int, std::shared_ptr<const engine::Program>> programs;

struct Search {
  Points points;
  int count = 5;
  double reach = 1e18;
  int dimensions = 3;
  bool wraps = false;

  double Squared(std::size_t a, std::size_t b) const {
    double sum = 0;
    for (int axis = 0; axis < dimensions; ++axis) {
      const double gap = std::abs(points[a][axis] - points[b][axis]);
      sum += std::pow(wraps ? std::min(gap, kWorldSide - gap) : gap, 2);
    }
    return sum;
  }

  // Farthest first.
  std::vector<double> BruteForce(std::size_t agent) const {
    std::vector<double> squares;
    for (std::size_t other = 0; other < points.size(); ++other) {
      const double squared = Squared(agent, other);
      if (other != agent && squared < reach * reach) squares.push_back(squared);
    }
    const auto kept = std::min(std::ssize(squares), std::ptrdiff_t{count});
    std::ranges::partial_sort(squares, squares.begin() + kept);
    return {squares.rend() - kept, squares.rend()};
  }

  std::vector<std::uint32_t> OnDevice() const {
    if (!programs[dimensions]) programs[dimensions] = CompileSeekers(dimensions);
    Table agents;
    for (const auto& point : points) {
      for (int axis = 0; axis < dimensions; ++axis) agents[{"xyz"[axis]}].push_back(point[axis]);
    }
    Sim sim(programs[dimensions],
            fmt::format("count={} reach={} boundary={}", count, reach, wraps ? "wrap" : "open"));
    return sim.WriteAgents(agents).Step().TableValues<std::uint32_t>("found");
  }

  // What is wrong for every `stride`th agent and the last few, or nothing. Among ties any choice is
  // right, so it compares distances: exactly for whole numbers below a million.
  std::string Mismatch(std::size_t stride = 1) const {
    const std::vector<std::uint32_t> found = OnDevice();
    for (std::size_t agent = 0; agent < points.size(); ++agent) {
      if (agent % stride != 0 && agent + 8 < points.size()) continue;
      const std::vector<double> expected = BruteForce(agent);
      const std::uint32_t* own = &found[kSlots * agent];
      if (own[0] != expected.size()) return fmt::format("{} found {} others", agent, own[0]);
      std::set<std::size_t> seen = {agent};
      for (std::size_t i = 0; i < expected.size(); ++i) {
        if (!seen.insert(own[i + 1]).second ||
            std::abs(Squared(agent, own[i + 1]) - expected[i]) > 1e-6 * expected[i]) {
          return fmt::format("{} wrongly found {}", agent, own[i + 1]);
        }
      }
    }
    return "";
  }
};

class Nearest : public testing::Test {
 protected:
  // They must go before their device.
  static void TearDownTestSuite() { programs.clear(); }
};

int Draw(int least, int most) { return *rc::gen::resize(100, rc::gen::inRange(least, most + 1)); }

// Whole coordinates, so that ties and coincident points are common.
Points Lattice(int count, int least, int most, int seed) {
  std::mt19937 random(seed);
  Points points(count);
  for (auto& point : points) {
    for (double& coordinate : point)
      coordinate = std::uniform_int_distribution(least, most)(random);
  }
  return points;
}

// Tight clusters of many sizes, and last of all some outliers, each a hundred times farther out.
Points Clusters(int count, int seed) {
  std::mt19937 random(seed);
  std::normal_distribution<float> normal;
  const Points centres = Lattice(5, -300, 300, seed);
  Points points(count);
  for (int i = 0; i < count; ++i) {
    const double spread = i + 6 >= count ? std::pow(100, count - i + 1) : std::pow(0.2, i % 5 - 1);
    for (int axis = 0; axis < 3; ++axis) {
      points[i][axis] = static_cast<float>(centres[i % 5][axis] + spread * normal(random));
    }
  }
  return points;
}

TEST_F(Nearest, MatchesBruteForceWithTiesAndCoincidentAgents) {
  EXPECT_TRUE(rc::check([] {
    const int half = Draw(0, 6);
    const Search search{Lattice(Draw(1, 700), -half, half, Draw(0, 9999)), Draw(0, 32),
                        *rc::gen::element(1e18, 2.0, 0.0)};
    RC_ASSERT(search.Mismatch() == "");
  }));
}

TEST_F(Nearest, MatchesBruteForceWithClustersAndFarOutliers) {
  EXPECT_TRUE(rc::check([] {
    const Search search{Clusters(Draw(1, 900), Draw(0, 9999)), Draw(1, 12)};
    RC_ASSERT(search.Mismatch() == "");
  }));
}

TEST_F(Nearest, LooksAcrossTheEdgesOfAFlatWorldThatWraps) {
  EXPECT_TRUE(rc::check([] {
    const Search search{.points = Lattice(Draw(1, 400), 0, 15, Draw(0, 9999)),
                        .count = Draw(1, 8),
                        .dimensions = 2,
                        .wraps = true};
    RC_ASSERT(search.Mismatch() == "");
  }));
}

TEST_F(Nearest, FindsAllOthersWhenThereAreTooFew) {
  for (int agents = 1; agents <= 10; ++agents) {
    const Search search{Clusters(agents, agents), 9};
    EXPECT_EQ(search.OnDevice()[0], agents - 1);
    EXPECT_EQ(search.Mismatch(), "");
  }
}

// A search that degenerated into trying everybody would run into lavapipe's limit on loops.
TEST_F(Nearest, CopesWithLargeAwkwardSwarms) {
  constexpr int kAgents = 100'000;
  EXPECT_EQ(Search{Clusters(kAgents, 1)}.Mismatch(2000), "");
  EXPECT_EQ(Search{Lattice(kAgents, 3, 3, 1)}.Mismatch(2000), "");
  Points line(kAgents);
  for (int i = 0; i < kAgents; ++i) line[i] = {1.0 * i, 0, 0};
  line.back() = {3e4, -1e6, 0};
  EXPECT_EQ(Search{line}.Mismatch(2000), "");
}

}  // namespace
}  // namespace throng::test
