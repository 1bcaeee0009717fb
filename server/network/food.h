#pragma once

#include <string>
#include <vector>

#include "server/network/terrain.h"

namespace throng::network {

// One patch of food.
struct Source {
  enum class Access { kOpen, kUnreachable, kBuried };

  // The patch's centroid, or the nearest place to it within the patch.
  Point position;
  Cell cell;
  Access access = Access::kOpen;
};

// A point that a user gave, and where, such as "food.csv, line 7".
struct GivenPoint {
  Point position;
  std::string origin;
};

struct Food {
  // From the top of the world down. Those outside the region that holds the most are unreachable.
  std::vector<Source> sources;
  // One line for each that is buried or unreachable, up to a handful.
  std::vector<std::string> warnings;
};

// What the warnings call things.
struct Wording {
  std::string food = "food";
  std::string obstacles = "obstacles";
  std::vector<GivenPoint> points;
};

Food FindFood(const Terrain& terrain, const Mask& food, const Wording& wording);

}  // namespace throng::network
