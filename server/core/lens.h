#pragma once

#include <array>
#include <cstdint>

#include "server/core/world.h"
#include "throng/v1/view.pb.h"

namespace throng::engine {

// A camera worked out for one world and picture size: the block `camera` of lib/picture.glsl.
struct Lens {
  using Vector = std::array<float, 3>;

  Vector centre{};
  float units_per_pixel = 1;
  Vector right = {1, 0, 0};
  float distance = 0;
  Vector down = {0, 1, 0};
  float zoom = 1;
  Vector forward = {0, 0, 1};
  alignas(16) std::array<std::uint32_t, 2> size{};
};

// The view with nothing left to defaults but its frame rate and quality. Throws Error if any part
// of it is not valid.
v1::View Resolved(v1::View view, const World& world);

Lens LensFor(const v1::View& resolved, const World& world);

}  // namespace throng::engine
