#include "server/network/geography.h"

#include <GeographicLib/AzimuthalEquidistant.hpp>
#include <GeographicLib/Geodesic.hpp>
#include <cmath>

namespace throng::network {
namespace {

using GeographicLib::AzimuthalEquidistant;
using GeographicLib::Geodesic;
using GeographicLib::Math;

constexpr double kMetresPerKm = 1000;

double Rounded(double degrees, double steps_per_degree) {
  return std::round(degrees * steps_per_degree) / steps_per_degree;
}

}  // namespace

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
  return {Rounded(Math::atan2d(z, std::hypot(x, y)), 1e3), Rounded(Math::atan2d(y, x), 1e3)};
}

Point Map::PointOf(Point place) const {
  double east = 0;
  double north = 0;
  AzimuthalEquidistant().Forward(latitude, longitude, place[1], place[0], east, north);
  return {east / kMetresPerKm, -north / kMetresPerKm};
}

Point Map::PlaceOf(Point point) const {
  Point place{};
  AzimuthalEquidistant().Reverse(latitude, longitude, point[0] * kMetresPerKm,
                                 -point[1] * kMetresPerKm, place[1], place[0]);
  return place;
}

void PutOnMap(v1::Network& network, const Map& map, const Fit& fit) {
  const auto place_at = [&](double x, double y) {
    return map.PlaceOf({(x - fit.offset[0]) / fit.scale, (y - fit.offset[1]) / fit.scale});
  };
  for (v1::NetworkNode& node : *network.mutable_nodes()) {
    const auto [longitude, latitude] = place_at(node.x(), node.y());
    node.set_latitude(Rounded(latitude, 1e5));
    node.set_longitude(Rounded(longitude, 1e5));
  }
  // Over the ground, since no map keeps all distances.
  const auto measure = [&](google::protobuf::RepeatedPtrField<v1::NetworkLink>& links) {
    double total = 0;
    for (v1::NetworkLink& link : links) {
      Point from = place_at(link.course(0), link.course(1));
      for (int i = 2; i < link.course_size(); i += 2) {
        const Point to = place_at(link.course(i), link.course(i + 1));
        double metres = 0;
        Geodesic::WGS84().Inverse(from[1], from[0], to[1], to[0], metres);
        link.set_length_km(link.length_km() + metres / kMetresPerKm);
        from = to;
      }
      total += link.length_km();
    }
    return total;
  };
  v1::NetworkMeasures& measures = *network.mutable_measures();
  measures.set_length_km(measure(*network.mutable_links()));
  measures.set_tree_length_km(measure(*network.mutable_tree()));
  measures.set_stray_length_km(measures.stray_length() / fit.scale);
}

}  // namespace throng::network
