// The standard graphs.

#include "server/inputs/graph_generators.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "server/manifest/load_model.h"
#include "server/passes/primitives.h"
#include "tests/server/engine/chi_square.h"

namespace throng::test {
namespace {

using Graph = std::vector<std::pair<std::uint32_t, std::uint32_t>>;

Graph StandardGraph(const std::string& generator, std::uint32_t agents, std::uint32_t links,
                    std::uint64_t key = 1, bool directed = false, double rewiring = 0) {
  static const model::Definition definition = model::LoadModel(
      "graph", {{"model.toml", "[links.ties]\n"}, {"rules.glsl", ""}}, engine::Primitives());
  v1::LinkSet declared = definition.description().links(0);
  declared.set_generator(generator);
  declared.set_directed(directed);
  declared.set_rewiring(std::to_string(rewiring));
  const engine::AgentIds ids(agents, {});
  const engine::LinkList list = engine::GenerateLinks(
      declared, model::Parameters(definition.description()).With(engine::AgentCount("ties", links)),
      ids, ids, key);
  Graph graph;
  for (std::size_t i = 0; i < list.size(); ++i) {
    graph.emplace_back(list.column(0)[i], list.column(1)[i]);
  }
  return graph;
}

std::vector<int> DegreesIn(const Graph& graph, std::size_t agents) {
  std::vector<int> degrees(agents);
  for (const auto& [a, b] : graph) {
    ++degrees[a];
    ++degrees[b];
  }
  return degrees;
}

TEST(StandardGraphs, HaveAsManyDistinctLinksAsAreAskedForAndPossible) {
  for (const std::string generator : {"random", "ring", "small_world", "grid", "scale_free"}) {
    for (const bool directed : {false, true}) {
      for (const std::uint32_t agents : {0, 1, 2, 3, 4, 9, 10, 17}) {
        for (const std::uint32_t links : {0, 1, 5, 16, 44, 135, 1000}) {
          SCOPED_TRACE(fmt::format("{} {} {} {}", generator, directed, agents, links));
          const Graph graph = StandardGraph(generator, agents, links, 1, directed, 0.5);
          const bool both_ways = directed && generator != "scale_free";
          ASSERT_EQ(graph.size(), std::min(links, agents * (agents - 1) / (both_ways ? 1 : 2)));
          ASSERT_EQ(std::ranges::adjacent_find(graph, std::greater_equal()), graph.end());
          for (const auto& [a, b] : graph) {
            ASSERT_TRUE((directed ? a != b : a < b) && std::max(a, b) < agents);
          }
        }
      }
    }
  }
  EXPECT_EQ(StandardGraph("complete", 6, 18).size(), 15);
  EXPECT_THAT(ErrorOf([] { StandardGraph("complete", 6, 14); }), testing::HasSubstr("ties = 15"));
}

TEST(StandardGraphs, EveryPairOfARandomGraphIsAsLikely) {
  for (const std::uint32_t links : {5, 30}) {
    std::map<Graph::value_type, double> seen;
    for (std::uint64_t key = 0; key < 1000; ++key) {
      for (const auto& link : StandardGraph("random", 10, links, key)) ++seen[link];
    }
    std::vector<double> counts;
    counts.reserve(seen.size());
    for (const auto& [link, count] : seen) counts.push_back(count);
    ASSERT_EQ(counts.size(), 45);
    ExpectEqualChances(counts);
  }
}

TEST(StandardGraphs, RingsAndGridsLinkTheNearest) {
  const auto offsets = [](const Graph& graph) {
    std::map<std::uint32_t, int> counts;
    for (const auto& [a, b] : graph) ++counts[std::min(b - a, 10'000 + a - b)];
    return counts;
  };
  using Counts = std::map<std::uint32_t, int>;
  EXPECT_EQ(offsets(StandardGraph("ring", 10'000, 20'000)), (Counts{{1, 10'000}, {2, 10'000}}));
  EXPECT_EQ(offsets(StandardGraph("grid", 10'000, 40'000)),
            (Counts{{1, 10'000}, {99, 10'000}, {100, 10'000}, {101, 10'000}}));
  // Four standard deviations of Binomial(20,000, 0.8).
  Counts rewired = offsets(StandardGraph("small_world", 10'000, 20'000, 1, false, 0.2));
  EXPECT_NEAR(rewired[1] + rewired[2], 16'000, 230);
}

// With m links for each newcomer, the share m (m + 1) / (k (k + 1)) has k or more, by Bollobás,
// Riordan, Spencer and Tusnády (2001).
TEST(StandardGraphs, AScaleFreeGraphHasTheTailOfTheory) {
  const std::vector<int> degrees = DegreesIn(StandardGraph("scale_free", 50'001, 100'000), 50'001);
  for (const int k : {3, 10, 30}) {
    const double expected = 50'000.0 * 6 / (k * (k + 1));
    EXPECT_NEAR(std::ranges::count_if(degrees, [&](int degree) { return degree >= k; }), expected,
                4 * std::sqrt(expected));
  }
}

}  // namespace
}  // namespace throng::test
