#include "server/network/terrain.h"

#include <algorithm>
#include <cmath>

namespace throng::network {
namespace {

int Wrapped(int place, int size) {
  return place >= 0 && place < size ? place : (place % size + size) % size;
}

}  // namespace

Mask Above(std::span<const float> values, double threshold) {
  Mask mask(values.size());
  std::ranges::transform(values, mask.begin(), [=](float value) { return value > threshold; });
  return mask;
}

Cell Terrain::CellAt(std::size_t index) const {
  return {static_cast<int>(index % width), static_cast<int>(index / width)};
}

bool Terrain::Contains(Cell cell) const {
  return wraps || (cell.x >= 0 && cell.x < width && cell.y >= 0 && cell.y < height);
}

std::size_t Terrain::Index(Cell cell) const {
  return static_cast<std::size_t>(Wrapped(cell.y, height)) * width + Wrapped(cell.x, width);
}

bool Terrain::IsClear(Cell from, Cell to) const {
  const Cell across{to.x > from.x ? 1 : -1, 0};
  const Cell down{0, to.y > from.y ? 1 : -1};
  const int columns = std::abs(to.x - from.x);
  const int rows = std::abs(to.y - from.y);
  // Positive while the line meets the next column before the next row.
  for (int lead = columns - rows; from != to;) {
    const bool to_column = lead >= 0;
    const bool to_row = lead <= 0;
    if (to_column && to_row && !IsOpen(from + across) && !IsOpen(from + down)) return false;
    from = from + (to_column ? across : Cell{}) + (to_row ? down : Cell{});
    lead += (to_row ? 2 * columns : 0) - (to_column ? 2 * rows : 0);
    if (!IsOpen(from)) return false;
  }
  return true;
}

Point Terrain::MiddleOf(Cell cell) const {
  return {(cell.x + 0.5) * world_size[0] / width, (cell.y + 0.5) * world_size[1] / height};
}

double Terrain::Length(Cell step) const {
  const double x = step.x * world_size[0] / width;
  const double y = step.y * world_size[1] / height;
  return std::sqrt(x * x + y * y);
}

Cell Terrain::CellUnder(Point point) const {
  return {static_cast<int>(std::floor(point[0] / world_size[0] * width)),
          static_cast<int>(std::floor(point[1] / world_size[1] * height))};
}

void Terrain::ForEachGroup(const Mask& members, const std::function<bool(Cell, Cell)>& connected,
                           const std::function<void(const std::vector<Cell>&)>& visit) const {
  Mask waiting = members;
  for (std::size_t first = 0; first < size(); ++first) {
    if (waiting[first] == 0) continue;
    waiting[first] = 0;
    std::vector<Cell> group = {CellAt(first)};
    for (std::size_t done = 0; done < group.size(); ++done) {
      for (const Cell step : kAround) {
        const Cell next = group[done] + step;
        if (!Has(waiting, next) || !connected(group[done], next)) continue;
        waiting[Index(next)] = 0;
        group.push_back(next);
      }
    }
    visit(group);
  }
}

void Extend(Course& course, const Course& more) {
  const Cell shift = course.back() - more.front();
  for (std::size_t i = 1; i < more.size(); ++i) course.push_back(more[i] + shift);
}

}  // namespace throng::network
