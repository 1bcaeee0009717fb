#include "server/codecs/quantiser.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace throng::stream {
namespace {

struct Match {
  double quality;
  double quantiser;
};

// Found by encoding boids and Physarum both ways.
constexpr std::array<Match, 8> kMatches = {{{1, kCoarsestQuantiser},
                                            {10, 34},
                                            {25, 30},
                                            {40, 28},
                                            {70, 24},
                                            {80, 22},
                                            {90, 17},
                                            {100, 10}}};

}  // namespace

int QuantiserFor(std::uint32_t quality) {
  const auto* const above = std::ranges::lower_bound(kMatches.begin() + 1, kMatches.end() - 1,
                                                     quality, {}, &Match::quality);
  const Match& below = *(above - 1);
  const double part = (quality - below.quality) / (above->quality - below.quality);
  return static_cast<int>(std::lround(std::lerp(below.quantiser, above->quantiser, part)));
}

std::uint32_t QualityFor(int quantiser) {
  std::uint32_t quality = 100;
  while (quality > 1 && QuantiserFor(quality) < quantiser) --quality;
  return quality;
}

}  // namespace throng::stream
