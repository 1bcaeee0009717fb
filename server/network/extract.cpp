#include "server/network/extract.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "server/base/error.h"
#include "server/network/measures.h"
#include "server/network/spanning_tree.h"

namespace throng::network {
namespace {

using Node = v1::NetworkNode;

Node::Kind KindOf(Source::Access access) {
  if (access == Source::Access::kBuried) return Node::KIND_FOOD_BURIED;
  return access == Source::Access::kOpen ? Node::KIND_FOOD : Node::KIND_FOOD_UNREACHABLE;
}

std::string NameOf(const Source& source, const Wording& wording) {
  constexpr std::size_t kLongest = 500;
  std::string name;
  for (const std::size_t index : source.points) {
    const std::string& part = wording.points[index].name;
    if (name.size() > kLongest) return name + " + ...";
    name += name.empty() || part.empty() ? part : " + " + part;
  }
  return name;
}

void AddNode(v1::Network& network, Node::Kind kind, Point position) {
  Node& node = *network.add_nodes();
  node.set_kind(kind);
  node.set_x(position[0]);
  node.set_y(position[1]);
}

// It runs from the first node's own position, to that of the last or of its image in the next
// world.
v1::NetworkLink LinkOf(const Terrain& terrain, const v1::Network& network, const Strand& strand) {
  const Cell first = strand.course.front();
  const Cell shift = terrain.CellAt(terrain.Index(first)) - first;
  std::vector<Point> corners;
  corners.reserve(strand.course.size());
  for (const Cell cell : strand.course) corners.push_back(terrain.MiddleOf(cell + shift));
  for (const auto& [corner, index] :
       {std::pair(&corners.front(), strand.from), {&corners.back(), strand.to}}) {
    const Node& node = network.nodes(static_cast<int>(index));
    (*corner)[0] += std::remainder(node.x() - (*corner)[0], terrain.world_size[0]);
    (*corner)[1] += std::remainder(node.y() - (*corner)[1], terrain.world_size[1]);
  }
  v1::NetworkLink link;
  link.set_source(strand.from);
  link.set_target(strand.to);
  Point last = corners.front();
  for (const Point& corner : corners) {
    link.set_length(link.length() + std::hypot(corner[0] - last[0], corner[1] - last[1]));
    for (const double part : corner) link.add_course(static_cast<float>(part));
    last = corner;
  }
  return link;
}

void AddStrands(const Terrain& terrain, Tracing tracing, v1::Network& network) {
  const std::size_t sources = network.nodes_size();
  std::map<std::size_t, std::size_t> junctions;
  for (Strand& strand : tracing.strands) {
    for (std::size_t* end : {&strand.from, &strand.to}) {
      if (*end < sources) continue;
      if (junctions.emplace(*end, network.nodes_size()).second) {
        AddNode(network, Node::KIND_JUNCTION, terrain.MiddleOf(tracing.nodes[*end]));
      }
      *end = junctions[*end];
    }
    *network.add_links() = LinkOf(terrain, network, strand);
  }
  network.mutable_measures()->set_stray_length(tracing.stray_length);
}

// The middle lines of a sheet join everything, and mean nothing.
void WarnOfSheet(const Terrain& terrain, const Mask& shape, v1::Network& network) {
  constexpr double kSheet = 0.7;
  const double share = static_cast<double>(std::ranges::count(shape, 1)) /
                       static_cast<double>(std::ranges::count(terrain.walls, 0));
  if (share <= kSheet) return;
  network.add_warnings(
      fmt::format("{:.0f}% of the open ground is above the threshold, so this is "
                  "not a network yet; step on, or raise the threshold",
                  100 * share));
}

}  // namespace

v1::Network Extract(const Terrain& terrain, const Mask& food, std::span<const float> field,
                    double threshold, const Wording& wording) {
  const Food found = FindFood(terrain, food, wording);
  if (found.sources.empty()) {
    throw Error(Error::Code::kPrecondition,
                "there is no {0} for a network to join; give the input "
                "'{0}', place some, or use a preset that has some",
                wording.food);
  }
  if (found.sources.size() > kMostSources) {
    throw Error(Error::Code::kTooLarge,
                "there are {} patches of {}, and at most {} can be measured", found.sources.size(),
                wording.food, kMostSources);
  }
  v1::Network network;
  network.mutable_world_size()->Add(terrain.world_size.begin(), terrain.world_size.end());
  network.mutable_warnings()->Add(found.warnings.begin(), found.warnings.end());
  network.mutable_measures()->set_threshold(threshold);
  std::vector<Cell> sources;
  for (const Source& source : found.sources) {
    AddNode(network, KindOf(source.access), source.position);
    network.mutable_nodes()->rbegin()->set_name(NameOf(source, wording));
    sources.push_back(source.cell);
  }

  Mask shape = Above(field, threshold);
  for (std::size_t i = 0; i < shape.size(); ++i)
    shape[i] = (shape[i] | food[i]) > terrain.walls[i] ? 1 : 0;
  WarnOfSheet(terrain, shape, network);
  AddStrands(terrain, Trace(terrain, Thin(terrain, std::move(shape), sources), sources), network);
  for (const Strand& edge : SpanningTree(terrain, sources))
    *network.add_tree() = LinkOf(terrain, network, edge);
  Measure(network);
  return network;
}

}  // namespace throng::network
