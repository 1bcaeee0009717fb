#include "server/network/geography.h"

#include <GeographicLib/Geodesic.hpp>
#include <cmath>

namespace throng::network {

void PutOnMap(v1::Network& network, const formats::Map& map, const formats::Fit& fit) {
  const auto place_at = [&](double x, double y) {
    return map.PlaceOf({(x - fit.offset[0]) / fit.scale, (y - fit.offset[1]) / fit.scale});
  };
  for (v1::NetworkNode& node : *network.mutable_nodes()) {
    const auto [longitude, latitude] = place_at(node.x(), node.y());
    node.set_latitude(std::round(latitude * 1e5) / 1e5);
    node.set_longitude(std::round(longitude * 1e5) / 1e5);
  }
  // Over the ground, since no map keeps all distances.
  const auto measure = [&](google::protobuf::RepeatedPtrField<v1::NetworkLink>& links) {
    double total = 0;
    for (v1::NetworkLink& link : links) {
      auto from = place_at(link.course(0), link.course(1));
      for (int i = 2; i < link.course_size(); i += 2) {
        const auto to = place_at(link.course(i), link.course(i + 1));
        double metres = 0;
        GeographicLib::Geodesic::WGS84().Inverse(from[1], from[0], to[1], to[0], metres);
        link.set_length_km(link.length_km() + metres / formats::kMetresPerKm);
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
