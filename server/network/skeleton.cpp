// Thinning after Azriel Rosenfeld (1975): peel one side at a time, and take only texels whose loss
// changes no connection and shortens no line.

#include "server/network/skeleton.h"

#include <algorithm>
#include <array>
#include <utility>

namespace throng::network {
namespace {

// Smaller holes are noise within one strand. As loops they would flatter its tolerance.
constexpr std::size_t kSmallestHole = 12;

// Strands on the two sides of a thin diagonal wall touch at their corners, but are not connected.
void KeepOffWalls(const Terrain& terrain, const Mask& anchored, Mask& shape) {
  for (std::size_t i = 0; i < shape.size(); ++i) {
    if (terrain.walls[i] != 0) shape[i] = 0;
  }
  for (std::size_t i = 0; i < shape.size(); ++i) {
    if (shape[i] == 0 || anchored[i] != 0) continue;
    const Cell cell = terrain.CellAt(i);
    for (std::size_t corner = 1; corner < kAround.size(); corner += 2) {
      const Cell other = cell + kAround[corner];
      if (terrain.Has(shape, other) && !terrain.IsClear(cell, other)) shape[i] = 0;
    }
  }
}

void ClosePinholes(const Terrain& terrain, Mask& shape) {
  Mask ground(shape.size());
  std::ranges::transform(shape, ground.begin(), [](auto inside) { return inside == 0; });
  const auto is_plain = [&](Cell cell) {
    return terrain.IsOpen(cell) && terrain.Contains(cell + Cell{1, 1}) &&
           terrain.Contains(cell - Cell{1, 1});
  };
  terrain.ForEachGroup(
      ground, [](Cell a, Cell b) { return a.x == b.x || a.y == b.y; },
      [&](const std::vector<Cell>& hole) {
        if (hole.size() >= kSmallestHole || !std::ranges::all_of(hole, is_plain)) return;
        for (const Cell cell : hole) shape[terrain.Index(cell)] = 1;
      });
}

// Yokoi's connectivity number is 1, and it is not the end of a line.
bool CanGo(const Terrain& terrain, const Mask& shape, Cell cell) {
  std::array<bool, 8> has{};
  for (std::size_t i = 0; i < has.size(); ++i) has[i] = terrain.Has(shape, cell + kAround[i]);
  int strands = 0;
  for (std::size_t i = 0; i < has.size(); i += 2) {
    if (!has[i] && (has[i + 1] || has[(i + 2) % 8])) ++strands;
  }
  return strands == 1 && std::ranges::count(has, true) > 1;
}

class Peeler {
 public:
  Peeler(const Terrain& terrain, Mask shape, Mask anchored)
      : terrain_(terrain),
        skeleton_{std::move(shape), std::vector<std::uint16_t>(terrain.size())},
        anchored_(std::move(anchored)) {
    for (std::size_t i = 0; i < terrain.size(); ++i) {
      const auto is_outside = [&](Cell step) {
        return !terrain.Has(skeleton_.lines, terrain.CellAt(i) + step);
      };
      if (skeleton_.lines[i] != 0 && std::ranges::any_of(kAround, is_outside)) Expose(i);
    }
  }

  Skeleton Run() && {
    for (bool changed = true; changed;) {
      ++round_;
      changed = false;
      for (const int side : {0, 4, 2, 6}) changed = Peel(kAround[side]) || changed;
    }
    return std::move(skeleton_);
  }

 private:
  void Expose(std::size_t index) {
    if (skeleton_.radius[index] != 0) return;
    skeleton_.radius[index] = round_;
    if (anchored_[index] == 0) rim_.push_back(terrain_.CellAt(index));
  }

  bool Peel(Cell side) {
    Mask& shape = skeleton_.lines;
    std::vector<Cell> facing;
    for (const Cell cell : rim_) {
      if (!terrain_.Has(shape, cell + side) && CanGo(terrain_, shape, cell)) facing.push_back(cell);
    }
    for (const Cell cell : facing) {
      if (!CanGo(terrain_, shape, cell)) continue;
      shape[terrain_.Index(cell)] = 0;
      for (const Cell step : kAround) {
        if (terrain_.Has(shape, cell + step)) Expose(terrain_.Index(cell + step));
      }
    }
    return std::erase_if(rim_, [&](Cell cell) { return !terrain_.Has(shape, cell); }) > 0;
  }

  const Terrain& terrain_;
  Skeleton skeleton_;
  Mask anchored_;
  std::vector<Cell> rim_;
  std::uint16_t round_ = 1;
};

}  // namespace

Skeleton Thin(const Terrain& terrain, Mask shape, const std::vector<Cell>& anchors) {
  Mask anchored(terrain.size());
  for (const Cell anchor : anchors)
    anchored[terrain.Index(anchor)] = shape[terrain.Index(anchor)] = 1;
  ClosePinholes(terrain, shape);
  KeepOffWalls(terrain, anchored, shape);
  return Peeler(terrain, std::move(shape), std::move(anchored)).Run();
}

}  // namespace throng::network
