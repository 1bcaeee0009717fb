#include "server/tables/map_projection.h"

#include <GeographicLib/AzimuthalEquidistant.hpp>
#include <cmath>

namespace throng::formats {

using GeographicLib::AzimuthalEquidistant;
using GeographicLib::Math;

// The mean direction from the Earth's centre, which is also right across the date line.
Map Map::CentredOn(const std::vector<Point>& places) {
  double x = 0;
  double y = 0;
  double z = 0;
  for (const auto& [longitude, latitude] : places) {
    x += Math::cosd(latitude) * Math::cosd(longitude);
    y += Math::cosd(latitude) * Math::sind(longitude);
    z += Math::sind(latitude);
  }
  // Rounded, so that the order of the sum does not show.
  const auto rounded = [](double degrees) { return std::round(degrees * 1e3) / 1e3; };
  return {rounded(Math::atan2d(z, std::hypot(x, y))), rounded(Math::atan2d(y, x))};
}

Map::Point Map::PointOf(Point place) const {
  double east = 0;
  double north = 0;
  AzimuthalEquidistant().Forward(latitude, longitude, place[1], place[0], east, north);
  return {east / kMetresPerKm, -north / kMetresPerKm};
}

Map::Point Map::PlaceOf(Point point) const {
  Point place{};
  AzimuthalEquidistant().Reverse(latitude, longitude, point[0] * kMetresPerKm,
                                 -point[1] * kMetresPerKm, place[1], place[0]);
  return place;
}

}  // namespace throng::formats
