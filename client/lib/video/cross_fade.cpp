// With the opacities a and the colours c in linear light:
//
//   a = (1 - w) a0 + w a1
//   c = ((1 - w) a0 c0 + w a1 c1) / a
#include "client/lib/video/cross_fade.h"

#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <string>
#include <vector>

namespace throng::client {
namespace {

static_assert(std::endian::native == std::endian::little, "as 16-bit pixels are");

float SrgbToLinear(float value) {
  return value <= 0.04045F ? value / 12.92F : std::pow((value + 0.055F) / 1.055F, 2.4F);
}

float LinearToSrgb(float light) {
  return light <= 0.0031308F ? light * 12.92F : 1.055F * std::pow(light, 1 / 2.4F) - 0.055F;
}

template <typename Channel>
void MixInto(std::string& to, const std::string& from, float share) {
  using Pixel = std::array<Channel, 4>;
  constexpr float kFull = std::numeric_limits<Channel>::max();
  std::vector<float> light(std::size_t{1} << (8 * sizeof(Channel)));
  for (std::size_t i = 0; i < light.size(); ++i) {
    light[i] = SrgbToLinear(static_cast<float>(i) / kFull);
  }

  for (std::size_t at = 0; at < to.size(); at += sizeof(Pixel)) {
    Pixel first;
    Pixel second;
    std::memcpy(first.data(), &from[at], sizeof(Pixel));
    std::memcpy(second.data(), &to[at], sizeof(Pixel));
    if (first == second) continue;
    const float alpha = (1 - share) * first[3] + share * second[3];
    const float weight = alpha > 0 ? share * second[3] / alpha : share;
    for (std::size_t i = 0; i < 3; ++i) {
      const float mixed = (1 - weight) * light[first[i]] + weight * light[second[i]];
      second[i] = static_cast<Channel>(std::lround(kFull * LinearToSrgb(mixed)));
    }
    second[3] = static_cast<Channel>(std::lround(alpha));
    std::memcpy(&to[at], second.data(), sizeof(Pixel));
  }
}

}  // namespace

VideoFrame CrossFade(const VideoFrame& from, VideoFrame to, float share, v1::ImageFormat format) {
  const auto mix =
      format == v1::IMAGE_FORMAT_RGBA_16 ? MixInto<std::uint16_t> : MixInto<std::uint8_t>;
  mix(to.data, from.data, share);
  return to;
}

}  // namespace throng::client
