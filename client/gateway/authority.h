#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace throng::gateway {

// HOST[:PORT], as in a URL or the header Host.
struct Authority {
  static std::optional<Authority> Parse(const std::string& text);

  std::string text() const;
  // Whether the host is this machine, judging by its name alone.
  bool IsLoopback() const;

  // In lower case. An IPv6 address is without its brackets.
  std::string host;
  std::optional<std::uint16_t> port;
};

std::string LowerCase(std::string_view text);

}  // namespace throng::gateway
