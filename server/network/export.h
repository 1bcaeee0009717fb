#pragma once

#include <string>

#include "server/network/terrain.h"
#include "throng/v1/network.pb.h"

// A network as a file. The names that users gave to points are escaped.
namespace throng::network {

// An undirected graph, with the measures as its own attributes.
std::string ToGraphMl(const v1::Network& network);

// The walls, the tree, the links and the food, over a caption with the measures and a key.
std::string ToSvg(const v1::Network& network, const Terrain& terrain);

}  // namespace throng::network
