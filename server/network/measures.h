#pragma once

#include "throng/v1/network.pb.h"

namespace throng::network {

// From its nodes, links and tree: marks the bridges and the food that is apart, and fills in the
// measures that follow from the graph.
void Measure(v1::Network& network);

}  // namespace throng::network
