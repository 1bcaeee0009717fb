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
  // The tile's first pixel, and past its last.
  std::array<std::uint32_t, 2> corner{};
  std::array<std::uint32_t, 2> end{};
  // Bools, as GLSL holds them.
  std::uint32_t repeats = 0;
  std::uint32_t plain_ground = 0;
};

// A still is drawn in tiles, and so may be larger than a live view.
inline constexpr std::uint32_t kLargestLiveSide = 8192;
inline constexpr std::uint32_t kLargestStillSide = 16'384;

// The view with nothing left to defaults but its frame rate and quality. Throws Error if any part
// of it is not valid.
v1::View Resolved(v1::View view, const World& world, std::uint32_t largest_side = kLargestLiveSide);

// Returns whether this picture can repeat the world. If so, it raises a zoom that would show too
// many copies.
bool Repeat(v1::View& resolved, const World& world);

// For the whole picture.
Lens LensFor(const v1::View& resolved, const World& world, bool repeats);

// As pixel_at() in GLSL. NaN for a point that is behind the camera.
std::array<double, 2> PixelOf(const Lens& lens, const std::array<double, 3>& position);

}  // namespace throng::engine
