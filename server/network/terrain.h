#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

// Reads the network that a simulation has grown. Nothing here takes part in a simulation.
namespace throng::network {

// A texel, or a step between two. In a wrapping world it may lie outside, and stands for one
// inside.
struct Cell {
  Cell operator+(Cell other) const { return {x + other.x, y + other.y}; }
  Cell operator-(Cell other) const { return {x - other.x, y - other.y}; }
  bool operator==(const Cell&) const = default;

  int x = 0;
  int y = 0;
};

// Clockwise from the right, so that even entries share a side with the middle.
inline constexpr std::array<Cell, 8> kAround = {
    {{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}}};

using Point = std::array<double, 2>;
// The corners of a line.
using Course = std::vector<Cell>;
// One entry for each texel, by row.
using Mask = std::vector<std::uint8_t>;

Mask Above(std::span<const float> values, double threshold);

// A grid over the world, and its walls.
struct Terrain {
  std::size_t size() const { return walls.size(); }
  Cell CellAt(std::size_t index) const;
  bool Contains(Cell cell) const;
  std::size_t Index(Cell cell) const;
  bool Has(const Mask& mask, Cell cell) const { return Contains(cell) && mask[Index(cell)] != 0; }
  bool IsOpen(Cell cell) const { return Contains(cell) && walls[Index(cell)] == 0; }

  // Whether the line between the middles of two texels enters no wall, and passes between no two
  // that touch at a corner.
  bool IsClear(Cell from, Cell to) const;

  // In world units.
  Point MiddleOf(Cell cell) const;
  double Length(Cell step) const;
  Cell CellUnder(Point point) const;

  // Calls `visit` with each group of cells that steps between neighbours connect. A group's cells
  // lie side by side even where it crosses the edge of a wrapping world.
  void ForEachGroup(const Mask& members, const std::function<bool(Cell, Cell)>& connected,
                    const std::function<void(const std::vector<Cell>&)>& visit) const;

  int width = 0;
  int height = 0;
  Point world_size{};
  bool wraps = false;
  Mask walls;
};

// Adds `more`, moved by whole worlds so that it begins where the course ends.
void Extend(Course& course, const Course& more);

}  // namespace throng::network
