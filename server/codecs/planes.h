#pragma once

#include <cstdint>
#include <memory>

#include "server/render/painter.h"

struct WebPPicture;

namespace throng::stream {

// A picture in YUV 4:2:0. Its rows and columns are padded to even numbers. A copy shares the
// pixels.
struct Planes {
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  // That of U and V is half of it.
  std::uint32_t stride = 0;
  std::uint8_t* y = nullptr;
  std::uint8_t* u = nullptr;
  std::uint8_t* v = nullptr;
  std::shared_ptr<void> owner;
};

// From a picture in PixelFormat::kYuv420.
Planes PlanesOf(const engine::Picture& picture);

WebPPicture BlankPicture(std::uint32_t width, std::uint32_t height);
// Some rows in libwebp's terms, from an even one. It owns nothing.
WebPPicture RowsOf(const Planes& planes, std::uint32_t first, std::uint32_t rows);

// The side of a coded picture. Below scale 1 it is even.
std::uint32_t ScaledSide(std::uint32_t side, double scale);

// Averages over areas, so that fine detail dims rather than flickers. It takes a while.
Planes Shrunk(const Planes& planes, double scale);

}  // namespace throng::stream
