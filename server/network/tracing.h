#pragma once

#include <cstddef>
#include <vector>

#include "server/network/skeleton.h"

namespace throng::network {

struct Strand {
  std::size_t from = 0;
  std::size_t to = 0;
  Course course;
};

// A skeleton as a graph whose every strand could carry traffic between two sources.
struct Tracing {
  // The sources, in their order, and then junctions, of which some may have no strand.
  std::vector<Cell> nodes;
  std::vector<Strand> strands;
  // Of dead ends, and of parts that join no two sources.
  double stray_length = 0;
};

Tracing Trace(const Terrain& terrain, const Skeleton& skeleton, const std::vector<Cell>& sources);

}  // namespace throng::network
