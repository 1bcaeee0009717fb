#pragma once

#include <vector>

#include "server/network/terrain.h"
#include "throng/v1/network.pb.h"

namespace throng::network {

// The azimuthal equidistant projection of the WGS 84 ellipsoid. A place is its longitude and
// latitude, and a point of the map is in kilometres east and south of the centre.
struct Map {
  static Map CentredOn(const std::vector<Point>& places);

  Point PointOf(Point place) const;
  Point PlaceOf(Point point) const;

  double latitude = 0;
  double longitude = 0;
};

// How points were laid over the world: position = scale * point + offset.
struct Fit {
  double scale = 1;
  Point offset{};
};

// Gives the nodes their latitude and longitude, and the lengths in kilometres.
void PutOnMap(v1::Network& network, const Map& map, const Fit& fit);

}  // namespace throng::network
