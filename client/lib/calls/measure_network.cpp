#include "client/lib/calls/measure_network.h"

namespace throng::client {

v1::MeasureNetworkResponse MeasureNetwork(const Remote& remote,
                                          const v1::MeasureNetworkRequest& request) {
  v1::MeasureNetworkResponse whole;
  ResponseStream<v1::MeasureNetworkResponse> stream(remote, &Stub::MeasureNetwork, request);
  while (const auto piece = stream.Next()) {
    whole.mutable_network()->MergeFrom(piece->network());
    whole.mutable_graphml()->append(piece->graphml());
    whole.mutable_svg()->append(piece->svg());
  }
  return whole;
}

}  // namespace throng::client
