#include "server/pictures/bitmap.h"

#include <algorithm>
#include <cmath>

namespace throng::formats {
namespace {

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

void Resample(const Bitmap& bitmap, std::uint32_t width, std::uint32_t height,
              std::span<float> texels) {
  const bool mask = bitmap.kind == Bitmap::Kind::kMask;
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
