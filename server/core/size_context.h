#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "server/core/storage.h"
#include "server/core/world.h"
#include "server/manifest/parameters.h"
#include "server/manifest/state_schema.h"

namespace throng::engine {

// How large a picture is, in samples, and how much of it is being drawn.
struct PictureSizes {
  using Size = std::array<std::uint32_t, 2>;

  // Light spreads from tile to tile, so that is taken from a sketch: the whole picture, made small.
  enum class Part { kWhole, kSketch, kTile };

  Part part = Part::kWhole;
  Size whole{};
  Size canvas{};
  // For a tile, that of its sketch. Otherwise the whole.
  Size sketch{};
};

// All that the sizes of buffers, images and dispatches depend on.
struct SizeContext {
  // The number of agents at the start. It stays the same unless the set varies.
  std::uint32_t agents() const { return static_cast<std::uint32_t>(parameters.Size(set.name)); }
  // At least 1, since no buffer can be empty.
  std::uint32_t capacity() const;
  std::uint32_t capacity(const model::LinkSet& links) const;
  std::string ExplainCapacity() const { return parameters.Explain(set.capacity); }
  std::string ExplainPicture() const;
  SizeContext For(const model::AgentSet& other) const {
    return {device, parameters, world, other, picture};
  }
  // An image with a texel for each of the canvas's.
  Allocation Canvas(gpu::Format format, std::uint32_t layers = 0) const;

  Allocation Of(const model::StateArray& array) const;
  // An array of lib/arrays.glsl whose length follows the number of agents.
  Allocation Array(v1::DataType type, std::uint64_t length) const;

  const gpu::DeviceInfo& device;
  const model::Parameters& parameters;
  World world;
  // The agents that are being worked on.
  const model::AgentSet& set;
  // 0 unless a picture is being drawn.
  PictureSizes picture{};
};

}  // namespace throng::engine
