// Among walls it follows Kurt Mehlhorn (1988): one search from all sources at once gives each texel
// its nearest, and the tree needs only routes between sources whose regions touch. The search is
// Lazy Theta*, by Alex Nash, Sven Koenig and Craig Tovey (2010), so routes run at any angle.

#include "server/network/spanning_tree.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <map>
#include <queue>
#include <utility>

#include "server/network/disjoint_sets.h"

namespace throng::network {
namespace {

constexpr double kFar = std::numeric_limits<double>::infinity();
// In texels. It bounds the work for each texel; Tauten removes the bends that it adds.
constexpr int kLongestSight = 48;

// Prim's algorithm, with straight edges.
std::vector<Strand> TreeInTheOpen(const Terrain& terrain, const std::vector<Cell>& sources) {
  const auto short_way = [&](Cell step) {
    if (!terrain.wraps) return step;
    return Cell{static_cast<int>(std::remainder(step.x, terrain.width)),
                static_cast<int>(std::remainder(step.y, terrain.height))};
  };
  struct Outsider {
    std::size_t source;
    std::size_t nearest = 0;
    double distance = kFar;
  };
  std::vector<Outsider> outside;
  for (std::size_t i = 1; i < sources.size(); ++i) outside.push_back({i});
  std::vector<Strand> tree;
  for (std::size_t newest = 0; !outside.empty();) {
    for (Outsider& it : outside) {
      const double distance = terrain.Length(short_way(sources[it.source] - sources[newest]));
      if (distance < it.distance) it = {it.source, newest, distance};
    }
    const auto next = std::ranges::min_element(outside, {}, &Outsider::distance);
    const Cell from = sources[next->nearest];
    newest = next->source;
    tree.push_back({next->nearest, newest, {from, from + short_way(sources[newest] - from)}});
    outside.erase(next);
  }
  return tree;
}

// Drops corners and slides them from texel to texel, for as long as that shortens the route.
void Tauten(const Terrain& terrain, Course& route) {
  constexpr double kLeastGain = 1e-9;
  for (bool changed = true; changed;) {
    changed = false;
    for (std::size_t i = 1; i + 1 < route.size(); ++i) {
      const Cell before = route[i - 1];
      const Cell after = route[i + 1];
      if (terrain.IsClear(before, after)) {
        route.erase(route.begin() + static_cast<std::ptrdiff_t>(i--));
        changed = true;
        continue;
      }
      const auto via = [&](Cell it) {
        return terrain.Length(it - before) + terrain.Length(after - it);
      };
      for (const Cell step : kAround) {
        const Cell moved = route[i] + step;
        if (via(moved) > via(route[i]) - kLeastGain) continue;
        if (!terrain.IsClear(before, moved) || !terrain.IsClear(moved, after)) continue;
        route[i] = moved;
        changed = true;
      }
    }
  }
}

class Search {
 public:
  Search(const Terrain& terrain, const std::vector<Cell>& sources)
      : terrain_(terrain), texels_(terrain.size()) {
    for (std::size_t i = 0; i < sources.size(); ++i) {
      if (terrain.IsOpen(sources[i])) Offer(sources[i], {0, {}, static_cast<std::uint32_t>(i)});
    }
    while (!queue_.empty()) {
      const std::size_t index = queue_.top().second;
      queue_.pop();
      if (!texels_[index].settled) Settle(terrain.CellAt(index));
    }
  }

  // The shortest route between each two sources whose regions touch, shortest first.
  std::multimap<double, Strand> Routes() const {
    std::multimap<double, Strand> routes;
    for (const auto& [ends, crossing] : crossings_) {
      Course route = WayHome(crossing.from);
      std::ranges::reverse(route);
      const Course onwards = WayHome(crossing.to);
      route.insert(route.end(), onwards.begin(), onwards.end());
      Tauten(terrain_, route);
      double length = 0;
      for (std::size_t i = 1; i < route.size(); ++i)
        length += terrain_.Length(route[i] - route[i - 1]);
      routes.emplace(length, Strand{At(crossing.from).source, At(crossing.to).source, route});
    }
    return routes;
  }

 private:
  struct Texel {
    double distance = kFar;
    // To the last corner of its route.
    Cell back;
    std::uint32_t source = 0;
    bool settled = false;
  };

  struct Crossing {
    double length = kFar;
    Cell from;
    Cell to;
  };

  const Texel& At(Cell cell) const { return texels_[terrain_.Index(cell)]; }

  Texel Via(Cell corner, Cell cell) const {
    return {At(corner).distance + terrain_.Length(corner - cell), corner - cell, At(corner).source};
  }

  void Offer(Cell cell, const Texel& offer) {
    if (offer.distance >= At(cell).distance) return;
    texels_[terrain_.Index(cell)] = offer;
    queue_.emplace(offer.distance, terrain_.Index(cell));
  }

  void Settle(Cell cell) {
    Texel& texel = texels_[terrain_.Index(cell)];
    if (std::max(std::abs(texel.back.x), std::abs(texel.back.y)) > kLongestSight ||
        !terrain_.IsClear(cell, cell + texel.back)) {
      texel.distance = kFar;
      for (const Cell step : kAround) {
        if (!terrain_.IsClear(cell, cell + step) || !At(cell + step).settled) continue;
        const Texel offer = Via(cell + step, cell);
        if (offer.distance < texel.distance) texel = offer;
      }
    }
    texel.settled = true;
    for (const Cell step : kAround) {
      const Cell next = cell + step;
      if (!terrain_.IsClear(cell, next)) continue;
      if (!At(next).settled) {
        Offer(next, Via(cell + texel.back, next));
      } else if (At(next).source != texel.source) {
        const double length = texel.distance + Via(next, cell).distance;
        Crossing& best = crossings_[std::minmax(texel.source, At(next).source)];
        if (length < best.length) best = {length, cell, next};
      }
    }
  }

  Course WayHome(Cell cell) const {
    Course way = {cell};
    while (At(way.back()).back != Cell{}) way.push_back(way.back() + At(way.back()).back);
    return way;
  }

  using Entry = std::pair<double, std::size_t>;

  const Terrain& terrain_;
  std::vector<Texel> texels_;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, Crossing> crossings_;
};

}  // namespace

std::vector<Strand> SpanningTree(const Terrain& terrain, const std::vector<Cell>& sources) {
  if (std::ranges::count(terrain.walls, 1) == 0) return TreeInTheOpen(terrain, sources);
  std::vector<Strand> tree;
  DisjointSets joined(sources.size());
  for (auto& [length, route] : Search(terrain, sources).Routes()) {
    if (joined.Unite(route.from, route.to)) tree.push_back(std::move(route));
  }
  return tree;
}

}  // namespace throng::network
