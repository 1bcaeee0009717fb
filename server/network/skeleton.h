#pragma once

#include <cstdint>
#include <vector>

#include "server/network/terrain.h"

namespace throng::network {

// Lines one texel wide along the middle of a shape, with the same parts, loops and branches.
struct Skeleton {
  Mask lines;
  // For the texels of the lines: about half the shape's width there, in texels.
  std::vector<std::uint16_t> radius;
};

// It leaves out walls, closes pinholes that hold no wall, and runs through every anchor.
Skeleton Thin(const Terrain& terrain, Mask shape, const std::vector<Cell>& anchors);

}  // namespace throng::network
