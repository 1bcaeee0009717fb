#pragma once

#include "server/tables/map_projection.h"
#include "throng/v1/network.pb.h"

namespace throng::network {

// Gives the nodes their latitude and longitude, and the lengths in kilometres.
void PutOnMap(v1::Network& network, const formats::Map& map, const formats::Fit& fit);

}  // namespace throng::network
