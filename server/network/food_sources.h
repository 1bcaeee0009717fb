#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "server/network/terrain.h"

namespace throng::network {

// One patch of food.
struct Source {
  enum class Access { kOpen, kUnreachable, kBuried };

  // The one point that was given for it. Otherwise the patch's centroid, or the nearest place to
  // that within the patch.
  Point position;
  Cell cell;
  Access access = Access::kOpen;
  // The indices of the given points that it holds.
  std::vector<std::size_t> points;
};

// A point that a user gave, and where, such as "food.csv, line 7".
struct GivenPoint {
  Point position;
  std::string origin;
  // The texel that its patch was grown from, if points are meant to be sources of their own.
  std::optional<Cell> seat;
  std::string name;
};

struct Food {
  // From the top of the world down. Those outside the region that holds the most are unreachable.
  std::vector<Source> sources;
  // One line for each that is buried, unreachable or made of several points, up to a handful.
  std::vector<std::string> warnings;
};

// What the warnings call things.
struct Wording {
  std::string food = "food";
  std::string obstacles = "obstacles";
  std::vector<GivenPoint> points;
  bool points_fitted = false;
};

Food FindFood(const Terrain& terrain, const Mask& food, const Wording& wording);

}  // namespace throng::network
