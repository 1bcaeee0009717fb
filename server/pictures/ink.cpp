#include "server/pictures/ink.h"

#include <algorithm>

namespace throng::formats {
namespace {

using Kind = Bitmap::Kind;

constexpr std::uint8_t kHalf = 128;

// The weakest channel decides a mask, so that yellow counts as much as blue.
std::uint8_t InkOf(const std::uint8_t* rgba, Kind kind) {
  const int light = kind == Kind::kMask ? std::min({rgba[0], rgba[1], rgba[2]})
                                        : (54 * rgba[0] + 183 * rgba[1] + 19 * rgba[2] + 128) / 256;
  return static_cast<std::uint8_t>(((255 - light) * rgba[3] + 127) / 255);
}

}  // namespace

std::vector<std::uint8_t> Ink(std::span<const std::uint8_t> rgba, Kind kind) {
  const std::size_t pixels = rgba.size() / 4;
  std::vector<std::uint8_t> ink(pixels);
  bool any_dark = false;
  bool any_clear = false;
  for (std::size_t i = 0; i < pixels; ++i) {
    ink[i] = InkOf(&rgba[4 * i], kind);
    any_dark = any_dark || ink[i] >= (kind == Kind::kMask ? kHalf : 1);
    any_clear = any_clear || rgba[4 * i + 3] < kHalf;
  }
  for (std::size_t i = 0; any_clear && !any_dark && i < pixels; ++i) ink[i] = rgba[4 * i + 3];
  if (kind == Kind::kMask) {
    for (std::uint8_t& value : ink) value = value >= kHalf ? 255 : 0;
  }
  return ink;
}

}  // namespace throng::formats
