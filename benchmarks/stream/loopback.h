#pragma once

#include <netinet/in.h>
#include <sys/socket.h>

#include <cstdint>
#include <optional>
#include <string_view>

#include "client/lib/os/descriptor.h"

// Blocking TCP on 127.0.0.1.
namespace throng::bench {

using Socket = client::os::Descriptor;

inline sockaddr_in LoopbackAddress(std::uint16_t port) {
  return {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
}

// Nothing if nobody listens there.
inline std::optional<Socket> Dial(std::uint16_t port) {
  Socket connection(socket(AF_INET, SOCK_STREAM, 0));
  const sockaddr_in address = LoopbackAddress(port);
  if (connect(connection.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
    return std::nullopt;
  }
  return connection;
}

// Gives up silently if the other end has gone.
inline void SendAll(const Socket& connection, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t sent = send(connection.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent < 0) return;
    bytes.remove_prefix(sent);
  }
}

}  // namespace throng::bench
