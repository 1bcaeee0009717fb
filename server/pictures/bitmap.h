#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

// Users' pictures, on their way into grids.
namespace throng::formats {

inline constexpr std::uint64_t kMostImagePixels = std::uint64_t{1} << 26;
inline constexpr std::uint64_t kLargestImageFile = std::uint64_t{1} << 28;

struct Bitmap {
  enum class Kind {
    // 255 where a pixel, laid on white, is dark or strongly coloured, and 0 elsewhere.
    kMask,
    // How dark each pixel is when laid on white.
    kDarkness,
    kRgba
  };

  std::size_t channels() const { return kind == Kind::kRgba ? 4 : 1; }

  Kind kind = Kind::kMask;
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  // By row from the top, then column, then channel.
  std::vector<std::uint8_t> values;
};

// The values of a mask or of a map of darkness, one for each pixel. In a drawing on a transparent
// ground that has nothing dark, what is opaque counts as dark.
std::vector<std::uint8_t> Darkness(std::span<const std::uint8_t> rgba, Bitmap::Kind kind);

// Stretches it over a grid, as values from 0 to 1. A mask keeps every marked pixel however far it
// shrinks; the other kinds are averaged, or interpolated where they grow.
void Resample(const Bitmap& bitmap, std::uint32_t width, std::uint32_t height,
              std::span<float> texels);

}  // namespace throng::formats
