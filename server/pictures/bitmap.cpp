#include "server/pictures/bitmap.h"

#include <algorithm>
#include <cmath>

namespace throng::formats {
namespace {

using Kind = Bitmap::Kind;

constexpr std::uint8_t kHalf = 128;

// The weakest channel decides a mask, so that yellow counts as much as blue.
std::uint8_t DarknessOf(const std::uint8_t* rgba, Kind kind) {
  const int light = kind == Kind::kMask ? std::min({rgba[0], rgba[1], rgba[2]})
                                        : (54 * rgba[0] + 183 * rgba[1] + 19 * rgba[2] + 128) / 256;
  return static_cast<std::uint8_t>(((255 - light) * rgba[3] + 127) / 255);
}

struct Tap {
  std::size_t pixel;
  float weight;
};

// The pixels along one axis that make a texel: those whose middles it holds, if it is the larger.
std::vector<Tap> TapsOf(std::uint32_t texel, std::uint32_t texels, std::uint32_t pixels,
                        bool interpolate) {
  const double scale = static_cast<double>(pixels) / texels;
  const auto whole = [](double place) { return static_cast<std::size_t>(place); };
  if (scale < 1 && !interpolate) return {{whole((texel + 0.5) * scale), 1}};
  if (scale < 1) {
    const double place = std::clamp((texel + 0.5) * scale - 0.5, 0.0, pixels - 1.0);
    const auto beyond = static_cast<float>(place - std::floor(place));
    return {{whole(place), 1 - beyond}, {whole(std::ceil(place)), beyond}};
  }
  const std::size_t first = whole(std::ceil(texel * scale - 0.5) + 0.5);
  const std::size_t end = whole(std::ceil((texel + 1.0) * scale - 0.5));
  std::vector<Tap> taps;
  taps.reserve(end - first);
  for (std::size_t i = first; i < end; ++i)
    taps.push_back({i, 1 / static_cast<float>(end - first)});
  return taps;
}

}  // namespace

std::vector<std::uint8_t> Darkness(std::span<const std::uint8_t> rgba, Kind kind) {
  const std::size_t pixels = rgba.size() / 4;
  std::vector<std::uint8_t> darkness(pixels);
  bool any_dark = false;
  bool any_clear = false;
  for (std::size_t i = 0; i < pixels; ++i) {
    darkness[i] = DarknessOf(&rgba[4 * i], kind);
    any_dark = any_dark || darkness[i] >= (kind == Kind::kMask ? kHalf : 1);
    any_clear = any_clear || rgba[4 * i + 3] < kHalf;
  }
  for (std::size_t i = 0; any_clear && !any_dark && i < pixels; ++i) darkness[i] = rgba[4 * i + 3];
  if (kind == Kind::kMask) {
    for (std::uint8_t& value : darkness) value = value >= kHalf ? 255 : 0;
  }
  return darkness;
}

void Resample(const Bitmap& bitmap, std::uint32_t width, std::uint32_t height,
              std::span<float> texels) {
  const bool mask = bitmap.kind == Kind::kMask;
  const std::size_t channels = bitmap.channels();
  std::vector<std::vector<Tap>> columns(width);
  for (std::uint32_t x = 0; x < width; ++x) columns[x] = TapsOf(x, width, bitmap.width, !mask);

  std::vector<float> row(channels * bitmap.width);
  auto texel = texels.begin();
  for (std::uint32_t y = 0; y < height; ++y) {
    std::ranges::fill(row, 0.0F);
    for (const auto [source, weight] : TapsOf(y, height, bitmap.height, !mask)) {
      const std::uint8_t* values = &bitmap.values[source * row.size()];
      for (std::size_t i = 0; i < row.size(); ++i) row[i] += weight * static_cast<float>(values[i]);
    }
    for (std::size_t i = 0; i < channels * width; ++i) {
      float sum = 0;
      for (const auto [source, weight] : columns[i / channels]) {
        sum += weight * row[source * channels + i % channels];
      }
      *texel++ = mask ? static_cast<float>(sum > 0) : sum / 255;
    }
  }
}

}  // namespace throng::formats
