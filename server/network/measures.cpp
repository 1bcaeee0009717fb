// The three measures of Atsushi Tero and others (2010): cost, efficiency and fault tolerance.

#include "server/network/measures.h"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <numeric>
#include <queue>
#include <utility>
#include <vector>

#include "server/network/disjoint_sets.h"

namespace throng::network {
namespace {

using Links = google::protobuf::RepeatedPtrField<v1::NetworkLink>;
using Node = v1::NetworkNode;

struct Exit {
  std::size_t node;
  int link;
};
using Exits = std::vector<std::vector<Exit>>;

Exits ExitsOf(const Links& links, std::size_t nodes) {
  Exits exits(nodes);
  for (int i = 0; i < links.size(); ++i) {
    exits[links[i].source()].push_back({links[i].target(), i});
    exits[links[i].target()].push_back({links[i].source(), i});
  }
  return exits;
}

double LengthOf(const Links& links) {
  return std::accumulate(links.begin(), links.end(), 0.0,
                         [](double sum, const auto& link) { return sum + link.length(); });
}

// The shortest paths between all pairs of the first `food` nodes, summed, by Dijkstra's algorithm.
double PathTotal(const Links& links, std::size_t nodes, std::size_t food) {
  using Entry = std::pair<double, std::size_t>;
  const Exits exits = ExitsOf(links, nodes);
  double total = 0;
  for (std::size_t start = 1; start < food; ++start) {
    std::vector<double> distances(nodes, std::numeric_limits<double>::infinity());
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
    for (queue.emplace(distances[start] = 0, start); !queue.empty();) {
      const auto [distance, node] = queue.top();
      queue.pop();
      if (distance > distances[node]) continue;
      if (node < start) total += distance;
      for (const Exit& exit : exits[node]) {
        const double further = distance + links[exit.link].length();
        if (further < distances[exit.node])
          queue.emplace(distances[exit.node] = further, exit.node);
      }
    }
  }
  return total;
}

// Robert Tarjan's search: a link is a bridge if nothing below it leads back above it.
void MarkBridges(Links& links, std::size_t nodes) {
  Exits unexplored = ExitsOf(links, nodes);
  std::vector<std::size_t> depth(nodes);
  std::vector<std::size_t> highest(nodes);
  for (std::size_t root = 0; root < nodes; ++root) {
    if (depth[root] != 0) continue;
    depth[root] = highest[root] = 1;
    for (std::vector<Exit> path = {{root, -1}}; !path.empty();) {
      const Exit here = path.back();
      if (unexplored[here.node].empty()) {
        path.pop_back();
        if (path.empty()) break;
        links[here.link].set_bridge(highest[here.node] == depth[here.node]);
        highest[path.back().node] = std::min(highest[path.back().node], highest[here.node]);
        continue;
      }
      const Exit next = unexplored[here.node].back();
      unexplored[here.node].pop_back();
      if (depth[next.node] == 0) {
        path.push_back(next);
        depth[next.node] = highest[next.node] = path.size();
      } else if (next.link != here.link) {
        highest[here.node] = std::min(highest[here.node], depth[next.node]);
      }
    }
  }
}

}  // namespace

void Measure(v1::Network& network) {
  v1::NetworkMeasures& measures = *network.mutable_measures();
  const std::size_t nodes = network.nodes_size();
  const std::size_t food =
      nodes - std::ranges::count(network.nodes(), Node::KIND_JUNCTION, &Node::kind);
  MarkBridges(*network.mutable_links(), nodes);

  DisjointSets parts(nodes);
  for (const v1::NetworkLink& link : network.links()) {
    if (!parts.Unite(link.source(), link.target())) measures.set_loops(measures.loops() + 1);
  }
  std::map<std::size_t, std::uint32_t> food_in;
  std::size_t main = 0;
  for (std::size_t node = 0; node < food; ++node) {
    if (++food_in[parts.Of(node)] <= measures.food_joined()) continue;
    main = parts.Of(node);
    measures.set_food_joined(food_in[main]);
  }
  for (std::size_t index = 0; index < food; ++index) {
    Node& node = *network.mutable_nodes(static_cast<int>(index));
    const bool apart = parts.Of(index) != main || measures.food_joined() < 2;
    if (apart && node.kind() == Node::KIND_FOOD) node.set_kind(Node::KIND_FOOD_APART);
  }
  measures.set_food(food);
  measures.set_joined(food >= 2 && measures.food_joined() == food);
  measures.set_length(LengthOf(network.links()));
  measures.set_tree_length(LengthOf(network.tree()));
  if (!measures.joined() || network.tree_size() + 1U != food) return;

  measures.set_length_ratio(measures.length() / measures.tree_length());
  measures.set_path_ratio(PathTotal(network.links(), nodes, food) /
                          PathTotal(network.tree(), food, food));
  const auto spare = std::ranges::count(network.links(), false, &v1::NetworkLink::bridge);
  measures.set_tolerance(static_cast<double>(spare) / network.links_size());
}

}  // namespace throng::network
