#pragma once

#include <cstddef>
#include <cstdint>

namespace throng::client {

// A picture in BT.601, limited range, with one U and V for each 2 x 2 pixels.
struct YuvPlanes {
  const uint8_t* y = nullptr;
  const uint8_t* u = nullptr;
  const uint8_t* v = nullptr;
  size_t luma_stride = 0;
  size_t chroma_stride = 0;
  uint32_t width = 0;
  uint32_t height = 0;
};

// Writes width x height words of 0xffRRGGBB. Colour is interpolated between its samples as WebP's
// decoder does it, so that a change of codec does not show.
void ConvertToRgb(const YuvPlanes& planes, uint32_t* pixels);

}  // namespace throng::client
