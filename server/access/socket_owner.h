#pragma once

#include <netinet/in.h>
#include <sys/types.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Asks Linux which account holds the other end of a TCP connection within this machine.
namespace throng::rpc {

struct SocketAddress {
  // IPv4 is in its mapped form, so that it is the same for sockets of either family.
  in6_addr host{};
  std::uint16_t port = 0;
};

// Reads gRPC's name of a peer, such as "ipv4:127.0.0.1:5000".
std::optional<SocketAddress> ParsePeer(std::string_view peer);

// What HOST:PORT stands for. A name such as localhost can have several addresses.
std::vector<SocketAddress> AddressesOf(const std::string& host_and_port);

// The account whose open socket at `client` is connected to `server`. There is none if the socket
// is closed or on another machine, or if its account is from outside this container.
std::optional<uid_t> SocketOwner(const SocketAddress& client, const SocketAddress& server);

// The same question by the slow way, for sandboxes whose kernel lacks the quick one.
std::optional<uid_t> SocketOwnerInProc(const SocketAddress& client, const SocketAddress& server);

}  // namespace throng::rpc
