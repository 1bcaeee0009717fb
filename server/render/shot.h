#pragma once

#include <cstdint>

#include "server/render/picture.h"
#include "server/simulation/simulation.h"

namespace throng::engine {

// A 4K picture fits, and takes some 400 MB of the device's memory.
inline constexpr std::uint64_t kTileSamples = 9 << 20;

// All that says how a picture, or a part of it, is to be drawn.
struct Shot {
  // The whole of it. Throws Error for a view that is not valid or too large.
  Shot(const Simulation& simulation, const v1::View& asked, Darkroom look,
       std::uint32_t largest_side);

  PictureSizes sizes() const;
  // For the samples of the tile.
  Lens LensIn(const World& world) const;

  // With the defaults filled in.
  v1::View view;
  Darkroom darkroom;
  bool repeats = false;
  Tile tile;
  PictureSizes::Part part = PictureSizes::Part::kWhole;
  // For a tile.
  PictureSizes::Size sketch_size{};
  PixelFormat format = PixelFormat::kRgba;
  bool transparent = false;
  // If so, and the camera's target is gone, the last of its kind stands in.
  bool target_may_be_gone = false;
};

}  // namespace throng::engine
