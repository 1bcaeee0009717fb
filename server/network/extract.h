#pragma once

#include <span>

#include "server/network/food_sources.h"
#include "throng/v1/network.pb.h"

namespace throng::network {

// Past these, measuring would take minutes.
inline constexpr std::size_t kMostTexels = std::size_t{1} << 24;
inline constexpr std::size_t kMostSources = 2000;

// The graph of the texels that are food or above the threshold, and its measures. Throws Error if
// there is no food, or too much.
v1::Network Extract(const Terrain& terrain, const Mask& food, std::span<const float> field,
                    double threshold, const Wording& wording = {});

}  // namespace throng::network
