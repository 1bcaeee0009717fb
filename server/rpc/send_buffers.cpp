#include "server/rpc/send_buffers.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <cstdlib>
#include <filesystem>

namespace throng::rpc {
namespace {

constexpr int kMostUnsentBytes = 32 << 10;

bool IsBoundTo(int descriptor, int port) {
  // Both families have the port in the same place.
  sockaddr_in6 name{};
  socklen_t size = sizeof name;
  return getsockname(descriptor, reinterpret_cast<sockaddr*>(&name), &size) == 0 &&
         (name.sin6_family == AF_INET || name.sin6_family == AF_INET6) &&
         ntohs(name.sin6_port) == port;
}

}  // namespace

// gRPC has no public way to its sockets. Connections inherit the option from the one that listens.
void KeepSendBuffersShort(int port) {
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd", ignored)) {
    const int descriptor = std::atoi(entry.path().filename().c_str());
    if (!IsBoundTo(descriptor, port)) continue;
    setsockopt(descriptor, IPPROTO_TCP, TCP_NOTSENT_LOWAT, &kMostUnsentBytes,
               sizeof kMostUnsentBytes);
  }
}

}  // namespace throng::rpc
