#pragma once

#include <cstddef>

namespace throng::gateway {

// Who is at the other end of a connection. Everyone is a stranger until they have shown a token.
enum class Role { kStranger, kAudience, kOwner };

// How much of the gateway a role may take up.
struct Allowance {
  // Together these stay below the 1,024 files that a process may usually have open.
  std::size_t connections = 0;
  // The rest are for each connection.
  std::size_t message_bytes = 0;
  std::size_t calls = 0;
  // Of the requests that the server has yet to take.
  std::size_t queued_requests = 0;
  std::size_t queued_bytes = 0;
};

constexpr Allowance AllowanceOf(Role role) {
  constexpr std::size_t kSmallMessage = 16 << 10;
  // gRPC's limit, and the RelayRequest around it.
  constexpr std::size_t kLargeMessage = (4 << 20) + 1024;
  switch (role) {
    case Role::kOwner:
      return {.connections = 128,
              .message_bytes = kLargeMessage,
              .calls = 64,
              .queued_requests = 4096,
              .queued_bytes = 4 * kLargeMessage};
    case Role::kAudience:
      return {.connections = 512,
              .message_bytes = kSmallMessage,
              .calls = 16,
              .queued_requests = 4096,
              .queued_bytes = 16 * kSmallMessage};
    default:
      return {.connections = 256, .message_bytes = kSmallMessage};
  }
}

}  // namespace throng::gateway
