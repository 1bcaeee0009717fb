#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <random>
#include <vector>

// Poisson problems among thin walls, and their solution on the CPU in doubles.
namespace throng::test {

inline constexpr std::uint32_t kRight = 1;
inline constexpr std::uint32_t kBelow = 2;

// laplacian(potential) = density, in tiles of side 1.
struct Problem {
  Problem(int tiles_across, int tiles_down, int cells_per_tile)
      : width(tiles_across),
        height(tiles_down),
        fineness(cells_per_tile),
        columns(width * fineness),
        cells(columns * height * fineness),
        walls(static_cast<std::size_t>(width) * height),
        speeds(walls.size()),
        density(cells) {}

  int TileOf(int cell) const {
    return cell / columns / fineness * width + cell % columns / fineness;
  }

  // The cells beside this one with no wall in between.
  std::vector<int> Neighbours(int cell) const {
    std::vector<int> found;
    const auto add = [&](bool inside, int other, std::uint32_t wall) {
      if (!inside) return;
      const int first = TileOf(std::min(cell, other));
      if (TileOf(cell) == TileOf(other) || !(walls[first] & wall)) found.push_back(other);
    };
    add(cell % columns > 0, cell - 1, kRight);
    add(cell % columns < columns - 1, cell + 1, kRight);
    add(cell >= columns, cell - columns, kBelow);
    add(cell < cells - columns, cell + columns, kBelow);
    return found;
  }

  // The cells of each sealed region, by flood fill.
  std::vector<std::vector<int>> Regions() const {
    std::vector<std::vector<int>> regions;
    std::vector<bool> seen(cells);
    for (int first = 0; first < cells; ++first) {
      if (seen[first]) continue;
      seen[first] = true;
      std::vector<int>& region = regions.emplace_back(1, first);
      for (std::size_t i = 0; i < region.size(); ++i) {
        for (const int other : Neighbours(region[i])) {
          if (!seen[other]) region.push_back(other);
          seen[other] = true;
        }
      }
    }
    return regions;
  }

  // How many steps each cell is from the first of its region.
  std::vector<float> Distances() const {
    std::vector<float> distances(cells, -1);
    for (const std::vector<int>& region : Regions()) {
      distances[region[0]] = 0;
      for (const int cell : region) {
        for (const int other : Neighbours(cell)) {
          if (distances[other] < 0) distances[other] = distances[cell] + 1;
        }
      }
    }
    return distances;
  }

  std::vector<double> WithoutMeans(std::vector<double> values) const {
    for (const std::vector<int>& region : Regions()) {
      double sum = 0;
      for (const int cell : region) sum += values[cell];
      for (const int cell : region) values[cell] -= sum / static_cast<double>(region.size());
    }
    return values;
  }

  // b in: the sum over a cell's neighbours of (theirs - its own) = b.
  std::vector<double> RightSide() const {
    const double h = 1.0 / fineness;
    std::vector<double> b(cells);
    for (int cell = 0; cell < cells; ++cell) {
      const auto walled_sides = static_cast<double>(4 - Neighbours(cell).size());
      b[cell] = h * h * density[cell] + h * speeds[TileOf(cell)] * walled_sides;
    }
    return WithoutMeans(b);
  }

  double RelativeResidual(const std::vector<double>& potential) const {
    const std::vector<double> b = RightSide();
    double squares = 0;
    for (int cell = 0; cell < cells; ++cell) {
      double residual = b[cell];
      for (const int other : Neighbours(cell)) residual -= potential[other] - potential[cell];
      squares += residual * residual;
    }
    return std::sqrt(squares / std::inner_product(b.begin(), b.end(), b.begin(), 0.0));
  }

  // Gaussian elimination within the band, with one cell of each region tied to zero.
  std::vector<double> SolveDirectly() const {
    std::vector<std::vector<double>> matrix(cells, std::vector<double>(cells));
    for (int cell = 0; cell < cells; ++cell) {
      for (const int other : Neighbours(cell)) {
        matrix[cell][other] = 1;
        matrix[cell][cell] -= 1;
      }
    }
    for (const std::vector<int>& region : Regions()) matrix[region[0]][region[0]] -= 1;
    std::vector<double> x = RightSide();
    const auto band_end = [&](int row) { return std::min(row + columns + 1, cells); };
    for (int pivot = 0; pivot < cells; ++pivot) {
      for (int row = pivot + 1; row < band_end(pivot); ++row) {
        const double factor = matrix[row][pivot] / matrix[pivot][pivot];
        for (int i = pivot; i < band_end(pivot); ++i) matrix[row][i] -= factor * matrix[pivot][i];
        x[row] -= factor * x[pivot];
      }
    }
    for (int row = cells - 1; row >= 0; --row) {
      for (int i = row + 1; i < band_end(row); ++i) x[row] -= matrix[row][i] * x[i];
      x[row] /= matrix[row][row];
    }
    return WithoutMeans(x);
  }

  int width, height, fineness, columns, cells;
  std::vector<std::uint32_t> walls;
  std::vector<float> speeds, density;
};

// Sparse point charges on patches of either sign, as crowds make them, and an inflow for each tile.
inline Problem WithSources(Problem problem, std::mt19937& random) {
  const auto uniform = [&] { return static_cast<float>(random() % 1000) / 1000; };
  std::vector<float> patches(problem.walls.size());
  std::ranges::generate(patches, [&] { return 0.6F * uniform() - 0.3F; });
  std::ranges::generate(problem.speeds, [&] { return 0.15F + 0.1F * uniform(); });
  for (int cell = 0; cell < problem.cells; ++cell) {
    problem.density[cell] = patches[problem.TileOf(cell)] + (uniform() < 0.03 ? 3.0F : 0.0F);
  }
  return problem;
}

// Each edge is a wall with this chance, which seals off rooms of all sizes.
inline Problem RandomWalls(Problem problem, unsigned percent, unsigned seed) {
  std::mt19937 random(seed);
  for (std::uint32_t& bits : problem.walls) {
    for (const std::uint32_t wall : {kRight, kBelow}) bits |= random() % 100 < percent ? wall : 0;
  }
  return WithSources(problem, random);
}

// One corridor, which runs along every row in turn.
inline Problem Serpentine(Problem problem) {
  std::ranges::fill(problem.walls, kBelow);
  for (int y = 0; y < problem.height; ++y) {
    problem.walls[y * problem.width + y % 2 * (problem.width - 1)] = 0;
  }
  return problem;
}

enum class DeadEnds { kKept, kOpened };

// A depth-first spanning tree. Opening a dead end takes one more wall out there.
inline Problem Maze(Problem problem, DeadEnds dead_ends, unsigned seed) {
  std::mt19937 random(seed);
  const Problem open(problem.width, problem.height, 1);
  std::ranges::fill(problem.walls, kRight | kBelow);
  std::vector<int> doors(problem.walls.size());
  const auto wall = [&](int a, int b) { return std::abs(a - b) == 1 ? kRight : kBelow; };
  const auto open_one_of = [&](int tile, const std::vector<int>& others) {
    const int other = others[random() % others.size()];
    problem.walls[std::min(tile, other)] &= ~wall(tile, other);
    ++doors[tile];
    ++doors[other];
    return other;
  };
  for (std::vector<int> path = {0}; !path.empty();) {
    std::vector<int> fresh = open.Neighbours(path.back());
    std::erase_if(fresh, [&](int tile) { return doors[tile] > 0; });
    if (fresh.empty()) {
      path.pop_back();
    } else {
      path.push_back(open_one_of(path.back(), fresh));
    }
  }
  for (int tile = 0; dead_ends == DeadEnds::kOpened && tile < open.cells; ++tile) {
    std::vector<int> parted = open.Neighbours(tile);
    std::erase_if(parted, [&](int other) {
      return !(problem.walls[std::min(tile, other)] & wall(tile, other));
    });
    if (doors[tile] == 1) open_one_of(tile, parted);
  }
  return WithSources(problem, random);
}

}  // namespace throng::test
