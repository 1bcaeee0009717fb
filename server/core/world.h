#pragma once

#include <array>
#include <cstdint>

#include "server/manifest/parameters.h"
#include "throng/v1/manifest.pb.h"

namespace throng::engine {

enum class Boundary : std::uint32_t { kWrap, kReflect, kOpen };

// The space that a simulation's parameters give it. Axes past `dimensions` are 0.
struct World {
  World(const v1::World& declared, const model::Parameters& parameters);

  int dimensions;
  Boundary boundary;
  std::array<float, 3> origin{};
  std::array<float, 3> size{};
};

}  // namespace throng::engine
