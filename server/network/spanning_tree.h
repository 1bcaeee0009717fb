#pragma once

#include <vector>

#include "server/network/tracing.h"

namespace throng::network {

// The minimum spanning tree of the sources, by the shortest routes that go round the walls and bend
// at the middles of open texels. It is a forest if walls part the sources.
std::vector<Strand> SpanningTree(const Terrain& terrain, const std::vector<Cell>& sources);

}  // namespace throng::network
