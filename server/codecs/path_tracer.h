#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "server/codecs/polyline.h"
#include "server/core/lens.h"

namespace throng::stream {

// Where the agents were at one step, and how the world was seen.
struct Sightings {
  struct Agent {
    // The same at every step, and no other agent's.
    std::uint64_t key = 0;
    std::uint32_t pen = 0;
    engine::Lens::Vector position{};
  };

  engine::Lens lens;
  engine::World world;
  // In order of key.
  std::vector<Agent> agents;
};

// Draws each agent's way through some steps as lines on the page. A line ends where it leaves the
// page, where the agent wraps, jumps or dies, and where its pen changes. One that is seen only once
// is a dot.
void TracePaths(std::span<const Sightings> steps,
                const std::function<void(std::size_t pen, const Polyline&)>& draw);

}  // namespace throng::stream
