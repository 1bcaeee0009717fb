#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "server/pictures/bitmap.h"

namespace throng::formats {

// The values of a mask or of a map of darkness, one for each pixel. In a drawing on a transparent
// ground that has nothing dark, what is opaque counts as dark.
std::vector<std::uint8_t> Ink(std::span<const std::uint8_t> rgba, Bitmap::Kind kind);

}  // namespace throng::formats
