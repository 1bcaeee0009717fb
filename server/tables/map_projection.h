#pragma once

#include <array>
#include <vector>

namespace throng::formats {

inline constexpr double kMetresPerKm = 1000;

// The azimuthal equidistant projection of the WGS 84 ellipsoid. A place is its longitude and
// latitude, and a point of the map is in kilometres east and south of the centre.
struct Map {
  using Point = std::array<double, 2>;

  static Map CentredOn(const std::vector<Point>& places);
  Point PointOf(Point place) const;
  Point PlaceOf(Point point) const;

  double latitude = 0;
  double longitude = 0;
};

// How points were laid over the world: position = scale * point + offset.
struct Fit {
  double scale = 1;
  Map::Point offset{};
};

}  // namespace throng::formats
