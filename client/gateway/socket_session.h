#pragma once

#include <memory>

#include "client/gateway/networking.h"
#include "client/gateway/peer.h"
#include "client/gateway/services.h"
#include "client/lib/channel.h"

namespace throng::gateway {

// Accepts a request for a WebSocket, and serves that as a channel of relay.proto until it closes.
void ServeSocket(std::shared_ptr<Peer> peer, const HttpRequest& request, client::Window window,
                 const Services& services);

}  // namespace throng::gateway
