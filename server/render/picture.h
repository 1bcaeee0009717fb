#pragma once

#include <cstdint>
#include <vector>

#include "server/core/kernel_fault.h"
#include "server/core/lens.h"
#include "server/render/legend.h"
#include "throng/v1/view.pb.h"

namespace throng::engine {

// kRgba has a byte for each channel, and kRgba16 a little-endian 16-bit number. Colours are in
// sRGB, and are not multiplied by the opacity.
enum class PixelFormat { kRgba, kRgba16, kYuv420 };

// Some of a picture's pixels.
struct Tile {
  std::uint32_t left = 0;
  std::uint32_t top = 0;
  std::uint32_t width = 0;
  std::uint32_t height = 0;
};

// A drawn picture, or one tile of it. Read its pixels once its command list has run.
struct Picture {
  // kYuv420 has the planes Y, U and V in a row, with Y padded to blocks of 8 x 2 pixels.
  std::uint32_t luma_stride() const { return 8 * gpu::DivideUp(tile.width, 8); }
  std::size_t luma_bytes() const { return luma_stride() * 2 * gpu::DivideUp(tile.height, 2); }

  // For the pixels of the whole picture, whatever the supersampling.
  Lens lens() const;

  // Those of the tile, row by row.
  gpu::Buffer pixels;
  Tile tile;
  // Read back too, because only the device knows where a followed target is.
  gpu::Buffer lens_bytes;
  // If it repeats the world: the x and y of the world's corner, then its width and height.
  std::vector<double> repeats;
  Legend legend;
  KernelFault fault;
  // As asked for, with the defaults filled in.
  v1::View view;
  std::uint64_t step = 0;
};

}  // namespace throng::engine
