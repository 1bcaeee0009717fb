#pragma once

#include <memory>

#include "client/gateway/peer.h"
#include "client/gateway/services.h"

namespace throng::gateway {

// Answers a new connection's requests, until it closes or becomes a WebSocket.
void ServeHttp(std::shared_ptr<Peer> peer, const Services& services);

}  // namespace throng::gateway
