#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace throng::client {

inline constexpr const char* kDefaultAddress = "127.0.0.1:7464";

// The parts of HOST:PORT, tls://HOST:PORT or ssh://[USER@]HOST[:SSH_PORT][/PORT].
struct Address {
  enum class Scheme { kPlain, kTls, kSsh };

  // Throws InputError, saying what would be valid.
  static Address Parse(std::string_view text);

  // Whether the host is this machine, judging by its name alone.
  bool IsLoopback() const;

  Scheme scheme = Scheme::kPlain;
  // An IPv6 address is without its brackets.
  std::string host;
  // The server's.
  std::uint16_t port = 0;
  // Left out, ssh's own configuration decides these two.
  std::string user;
  std::optional<std::uint16_t> ssh_port;
};

}  // namespace throng::client
