#include "server/network/food_sources.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <tuple>

#include "server/base/name_lookup.h"

namespace throng::network {
namespace {

using Access = Source::Access;

constexpr std::size_t kMostWarnings = 10;

Source SourceOf(const Terrain& terrain, const std::vector<Cell>& patch, Access access) {
  Point centroid{};
  for (const Cell cell : patch) {
    const Point middle = terrain.MiddleOf(cell);
    for (const int axis : {0, 1}) centroid[axis] += middle[axis];
  }
  for (double& part : centroid) part /= static_cast<double>(patch.size());
  const Cell nearest = std::ranges::min(patch, {}, [&](Cell cell) {
    const Point middle = terrain.MiddleOf(cell);
    return std::hypot(middle[0] - centroid[0], middle[1] - centroid[1]);
  });
  const bool inside = std::ranges::count(patch, terrain.CellUnder(centroid)) > 0;
  const Cell cell = terrain.CellAt(terrain.Index(nearest));
  Source source{terrain.MiddleOf(cell), cell, access};
  for (const int axis : {0, 1}) {
    if (inside) source.position[axis] += centroid[axis] - terrain.MiddleOf(nearest)[axis];
  }
  return source;
}

// 0 in a wall, and otherwise the same number throughout each region that the walls enclose.
std::vector<std::uint32_t> Regions(const Terrain& terrain) {
  Mask open(terrain.size());
  std::ranges::transform(terrain.walls, open.begin(), [](auto wall) { return wall == 0; });
  std::vector<std::uint32_t> regions(terrain.size());
  std::uint32_t count = 0;
  terrain.ForEachGroup(
      open, [](Cell a, Cell b) { return a.x == b.x || a.y == b.y; },
      [&](const std::vector<Cell>& region) {
        ++count;
        for (const Cell cell : region) regions[terrain.Index(cell)] = count;
      });
  return regions;
}

std::vector<Source> Sources(const Terrain& terrain, const Mask& food,
                            const std::vector<GivenPoint>& points) {
  std::map<std::size_t, std::vector<std::size_t>> seated;
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (const auto seat = points[i].seat) seated[terrain.Index(*seat)].push_back(i);
  }
  std::vector<Source> sources;
  const auto add = [&](const std::vector<Cell>& patch, Access access) {
    Source& source = sources.emplace_back(SourceOf(terrain, patch, access));
    for (const Cell cell : patch) {
      if (auto entry = seated.extract(terrain.Index(cell))) {
        source.points.insert(source.points.end(), entry.mapped().begin(), entry.mapped().end());
      }
    }
    std::ranges::sort(source.points);
    if (source.points.size() == 1) source.position = points[source.points[0]].position;
  };

  Mask exposed(food.size());
  for (std::size_t i = 0; i < food.size(); ++i) exposed[i] = food[i] > terrain.walls[i] ? 1 : 0;
  terrain.ForEachGroup(
      exposed, [&](Cell a, Cell b) { return terrain.IsClear(a, b); },
      [&](const auto& patch) { add(patch, Access::kOpen); });
  terrain.ForEachGroup(
      food, [](Cell, Cell) { return true; },
      [&](const std::vector<Cell>& patch) {
        if (std::ranges::any_of(patch, [&](Cell cell) { return terrain.IsOpen(cell); })) return;
        add(patch, Access::kBuried);
      });
  std::ranges::sort(sources, {}, [](const Source& it) { return std::tuple(it.cell.y, it.cell.x); });

  // These lie in a wall that their patch reaches out of, unless they have been erased.
  for (const auto& [index, indices] : seated) {
    if (food[index] == 0) continue;
    const Cell seat = terrain.CellAt(index);
    const auto nearest = std::ranges::min_element(
        sources, {}, [&](const Source& source) { return terrain.Length(source.cell - seat); });
    nearest->points.insert(nearest->points.end(), indices.begin(), indices.end());
  }
  return sources;
}

// Such as "towns.csv, line 2 ('Leeds') and towns.csv, line 9 ('York')".
std::string ListPoints(const Wording& wording, const std::vector<std::size_t>& indices) {
  std::vector<std::string> items;
  for (const std::size_t index : indices) {
    if (items.size() == kMostWarnings) break;
    const GivenPoint& point = wording.points[index];
    items.push_back(point.origin + (point.name.empty() ? "" : " (" + Quoted(point.name) + ")"));
  }
  if (indices.size() > items.size()) {
    items.push_back(fmt::format("{} more", indices.size() - items.size()));
  }
  return fmt::format("{}", fmt::join(items, " and "));
}

void WarnOfMerging(const Wording& wording, Food& found) {
  std::size_t count = 0;
  for (const Source& source : found.sources) {
    if (source.points.size() < 2 || ++count > kMostWarnings) continue;
    found.warnings.push_back(fmt::format(
        "{} have merged into one source of {} at ({:g}, {:g}); unless they are the same place, {}",
        ListPoints(wording, source.points), wording.food, source.position[0], source.position[1],
        wording.points_fitted ? "make the world larger or its grid finer"
                              : "fit the points to the world, or make its grid finer"));
  }
  if (count <= kMostWarnings) return;
  found.warnings.push_back(fmt::format("{} more sources of {} have merged from several points",
                                       count - kMostWarnings, wording.food));
}

// A point that a user gave is named as they gave it, in place of the patch around it.
std::vector<std::string> Warnings(const Terrain& terrain, const Mask& food, const Wording& wording,
                                  const std::vector<Source>& sources,
                                  const std::function<Access(Cell)>& access_at) {
  std::vector<std::string> warnings;
  const auto warn = [&](const std::string& origin, Point place, Access access) {
    const std::string problem =
        access == Access::kBuried
            ? "is inside the " + wording.obstacles
            : fmt::format("cannot be reached from the rest: {} are in the way", wording.obstacles);
    warnings.push_back(
        fmt::format("{}{} at ({:g}, {:g}) {}", origin, wording.food, place[0], place[1], problem));
  };
  std::set<std::size_t> named;
  for (const GivenPoint& point : wording.points) {
    const Cell cell = terrain.CellUnder(point.position);
    if (!terrain.Has(food, cell) || access_at(cell) == Access::kOpen) continue;
    warn(point.origin + ": ", point.position, access_at(cell));
    named.insert(terrain.Index(cell));
    for (const Cell step : kAround) named.insert(terrain.Index(cell + step));
  }
  for (const Source& source : sources) {
    if (source.access == Access::kOpen || named.contains(terrain.Index(source.cell))) continue;
    warn("", source.position, source.access);
  }
  if (const std::size_t count = warnings.size(); count > kMostWarnings + 1) {
    warnings.resize(kMostWarnings);
    warnings.push_back(fmt::format("{} more places with {} are blocked in the same ways",
                                   count - kMostWarnings, wording.food));
  }
  return warnings;
}

}  // namespace

Food FindFood(const Terrain& terrain, const Mask& food, const Wording& wording) {
  Food found{Sources(terrain, food, wording.points)};
  if (found.sources.empty()) return found;
  const std::vector<std::uint32_t> regions = Regions(terrain);
  std::map<std::uint32_t, int> counts;
  std::uint32_t main = 0;
  for (const Source& source : found.sources) {
    const std::uint32_t region = regions[terrain.Index(source.cell)];
    if (region != 0 && ++counts[region] > counts[main]) main = region;
  }
  const auto access_at = [&](Cell cell) {
    const std::uint32_t region = regions[terrain.Index(cell)];
    if (region == 0) return Access::kBuried;
    return region == main ? Access::kOpen : Access::kUnreachable;
  };
  for (Source& source : found.sources) source.access = access_at(source.cell);
  found.warnings = Warnings(terrain, food, wording, found.sources, access_at);
  WarnOfMerging(wording, found);
  return found;
}

}  // namespace throng::network
