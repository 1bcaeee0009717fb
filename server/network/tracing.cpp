#include "server/network/tracing.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <numeric>
#include <set>
#include <unordered_map>
#include <utility>

#include "server/network/disjoint_sets.h"

namespace throng::network {
namespace {

// In texels. Counting every stair of a slanted line would add up to 8 % to its length.
constexpr double kStraightness = 1;
// In texels beyond the shape's own radius: a shorter branch is a bump in its outline.
constexpr double kShortestBranch = 2;

double Texels(Cell step) { return std::hypot(step.x, step.y); }

double OffLine(Cell cell, Cell from, Cell to) {
  const Cell line = to - from;
  const Cell offset = cell - from;
  const double along = 1.0 * offset.x * line.x + 1.0 * offset.y * line.y;
  const double share = std::clamp(along / std::max(1.0, std::pow(Texels(line), 2)), 0.0, 1.0);
  return std::hypot(offset.x - share * line.x, offset.y - share * line.y);
}

// By Ramer, Douglas and Peucker, but no short cut may touch a wall.
Course Simplified(const Terrain& terrain, const Course& course) {
  Course corners = {course.front()};
  std::size_t first = 0;
  for (std::vector<std::size_t> ends = {course.size() - 1}; !ends.empty();) {
    const std::size_t last = ends.back();
    std::pair<double, std::size_t> farthest{-1, last};
    for (std::size_t i = first + 1; i < last; ++i) {
      farthest = std::max(farthest, {OffLine(course[i], course[first], course[last]), i});
    }
    if (last > first + 1 &&
        (farthest.first > kStraightness || !terrain.IsClear(course[first], course[last]))) {
      ends.push_back(farthest.second);
    } else {
      corners.push_back(course[last]);
      first = last;
      ends.pop_back();
    }
  }
  return corners;
}

class Tracer {
 public:
  Tracer(const Terrain& terrain, const Skeleton& skeleton, const std::vector<Cell>& sources)
      : terrain_(terrain), skeleton_(skeleton), sources_(sources.size()), walked_(terrain.size()) {
    for (const Cell source : sources) AddNode(source);
  }

  Tracing Run() && {
    FollowLines();
    Prune();
    MergeCloseNodes();
    Prune();
    DropIdleParts();
    for (const auto& [id, strand] : strands_) {
      tracing_.strands.push_back({strand.from, strand.to, Simplified(terrain_, strand.course)});
    }
    return std::move(tracing_);
  }

 private:
  void AddNode(Cell cell) {
    if (!node_at_.emplace(terrain_.Index(cell), tracing_.nodes.size()).second) return;
    tracing_.nodes.push_back(cell);
    strands_at_.emplace_back();
  }

  // A loop back to its own node leads nowhere.
  void Add(Strand strand) {
    if (strand.from == strand.to) return CountStray(strand, 2 * Reach(strand.from));
    strands_at_[strand.from].insert(next_id_);
    strands_at_[strand.to].insert(next_id_);
    strands_[next_id_++] = std::move(strand);
  }

  // Removes it, and returns it as it leads away from the node.
  Strand Take(std::size_t id, std::size_t node) {
    Strand strand = std::move(strands_.extract(id).mapped());
    strands_at_[strand.from].erase(id);
    strands_at_[strand.to].erase(id);
    if (strand.from != node) {
      std::swap(strand.from, strand.to);
      std::ranges::reverse(strand.course);
    }
    return strand;
  }

  Strand TakeAny(std::size_t node) { return Take(*strands_at_[node].begin(), node); }

  // How far the shape spreads around a node, in texels.
  double Reach(std::size_t node) const {
    return skeleton_.radius[terrain_.Index(tracing_.nodes[node])] + kShortestBranch;
  }

  void CountStray(const Strand& strand, double least_texels) {
    if (static_cast<double>(strand.course.size()) - 1 <= least_texels) return;
    const Course corners = Simplified(terrain_, strand.course);
    for (std::size_t i = 1; i < corners.size(); ++i) {
      tracing_.stray_length += terrain_.Length(corners[i] - corners[i - 1]);
    }
  }

  // One bit for each of kAround. A diagonal counts only where no two straight steps do the same.
  unsigned Exits(Cell cell) const {
    const auto has = [&](std::size_t i) {
      return terrain_.Has(skeleton_.lines, cell + kAround[i % 8]);
    };
    unsigned exits = 0;
    for (std::size_t i = 0; i < kAround.size(); ++i) {
      if (has(i) && (i % 2 == 0 || (!has(i - 1) && !has(i + 1)))) exits |= 1U << i;
    }
    return exits;
  }

  void FollowLines() {
    for (std::size_t i = 0; i < terrain_.size(); ++i) {
      const Cell cell = terrain_.CellAt(i);
      if (skeleton_.lines[i] != 0 && std::popcount(Exits(cell)) != 2) AddNode(cell);
    }
    for (std::size_t node = 0; node < tracing_.nodes.size(); ++node) FollowFrom(node);
    // What is left are rings that touch nothing.
    for (std::size_t i = 0; i < terrain_.size(); ++i) {
      if (skeleton_.lines[i] == 0 || walked_[i] != 0 || node_at_.contains(i)) continue;
      AddNode(terrain_.CellAt(i));
      FollowFrom(tracing_.nodes.size() - 1);
    }
  }

  unsigned FreshExits(Cell cell) const {
    return Exits(cell) & ~unsigned{walked_[terrain_.Index(cell)]};
  }

  void FollowFrom(std::size_t node) {
    const Cell start = tracing_.nodes[node];
    while (terrain_.Has(skeleton_.lines, start) && FreshExits(start) != 0) {
      Course course = {start};
      do {
        const int exit = std::countr_zero(FreshExits(course.back()));
        walked_[terrain_.Index(course.back())] |= 1U << exit;
        course.push_back(course.back() + kAround[exit]);
        walked_[terrain_.Index(course.back())] |= 1U << (exit ^ 4);
      } while (!node_at_.contains(terrain_.Index(course.back())));
      const std::size_t end = node_at_.at(terrain_.Index(course.back()));
      Add({node, end, std::move(course)});
    }
  }

  // Removes dead ends, and junctions that are left with only two strands.
  void Prune() {
    std::vector<std::size_t> waiting(tracing_.nodes.size());
    std::iota(waiting.begin(), waiting.end(), 0);
    for (std::size_t done = 0; done < waiting.size(); ++done) {
      const std::size_t node = waiting[done];
      const std::size_t degree = strands_at_[node].size();
      if (node < sources_ || degree == 0 || degree > 2) continue;
      Strand strand = TakeAny(node);
      waiting.push_back(strand.to);
      if (degree == 1) {
        CountStray(strand, Reach(strand.to));
        continue;
      }
      const Strand onwards = TakeAny(node);
      std::ranges::reverse(strand.course);
      Extend(strand.course, onwards.course);
      Add({strand.to, onwards.to, std::move(strand.course)});
    }
  }

  // Thinning splits a crossing into two forks, and sets a source beside the strand that feeds it.
  void MergeCloseNodes() {
    std::vector<std::pair<std::size_t, std::size_t>> by_length;
    by_length.reserve(strands_.size());
    for (const auto& [id, strand] : strands_) by_length.emplace_back(strand.course.size(), id);
    std::ranges::sort(by_length);
    for (const auto& [cells, id] : by_length) {
      if (!strands_.contains(id)) continue;
      const std::size_t kept = std::min(strands_[id].from, strands_[id].to);
      const std::size_t lost = std::max(strands_[id].from, strands_[id].to);
      if (lost < sources_ || static_cast<double>(cells) > std::max(Reach(kept), Reach(lost)))
        continue;
      const Course bridge = Take(id, kept).course;
      while (!strands_at_[lost].empty()) {
        const Strand arm = TakeAny(lost);
        Course course = bridge;
        Extend(course, arm.course);
        const auto cut = course.begin() + std::ssize(bridge) - 1 +
                         std::min(2 * std::ssize(bridge), std::ssize(arm.course) - 1);
        if (terrain_.IsClear(course.front(), *cut)) course.erase(course.begin() + 1, cut);
        Add({kept, arm.to, std::move(course)});
      }
    }
  }

  void DropIdleParts() {
    DisjointSets parts(tracing_.nodes.size());
    for (const auto& [id, strand] : strands_) parts.Unite(strand.from, strand.to);
    std::map<std::size_t, int> sources;
    for (std::size_t node = 0; node < sources_; ++node) ++sources[parts.Of(node)];
    for (std::size_t node = 0; node < tracing_.nodes.size(); ++node) {
      while (!strands_at_[node].empty() && sources[parts.Of(node)] < 2)
        CountStray(TakeAny(node), 0);
    }
  }

  const Terrain& terrain_;
  const Skeleton& skeleton_;
  std::size_t sources_;
  Tracing tracing_;
  // For each texel, the exits that have been taken in either direction.
  Mask walked_;
  std::unordered_map<std::size_t, std::size_t> node_at_;
  std::map<std::size_t, Strand> strands_;
  std::vector<std::set<std::size_t>> strands_at_;
  std::size_t next_id_ = 0;
};

}  // namespace

Tracing Trace(const Terrain& terrain, const Skeleton& skeleton, const std::vector<Cell>& sources) {
  return Tracer(terrain, skeleton, sources).Run();
}

}  // namespace throng::network
