#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace throng::ops {

struct Address {
  // As typed, so an IPv6 address keeps its brackets.
  std::string host;
  std::uint16_t port = 0;

  std::string text() const;
  // Whether only this machine can reach it. Of all names only localhost counts, because what
  // another one resolves to can change.
  bool loopback() const;
};

// Throws Error unless the text is HOST:PORT.
Address ParseAddress(std::string_view text);

}  // namespace throng::ops
