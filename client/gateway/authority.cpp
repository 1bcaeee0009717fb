#include "client/gateway/authority.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <limits>
#include <regex>

#include "client/lib/address/address.h"

namespace throng::gateway {

std::optional<Authority> Authority::Parse(const std::string& text) {
  static const std::regex kForm(R"((?:([\w.-]+)|\[([\da-fA-F.]*:[\da-fA-F:.]+)\])(?::(\d{1,5}))?)");
  // No name is longer, and std::regex takes stack for each character.
  constexpr std::size_t kLongest = 260;
  std::smatch parts;
  if (text.size() > kLongest || !std::regex_match(text, parts, kForm)) return std::nullopt;
  Authority authority = {.host = LowerCase(parts.str(1) + parts.str(2))};
  if (!parts[3].matched) return authority;
  const int number = std::stoi(parts.str(3));
  if (number > std::numeric_limits<std::uint16_t>::max()) return std::nullopt;
  authority.port = static_cast<std::uint16_t>(number);
  return authority;
}

std::string Authority::text() const {
  const std::string name = host.find(':') == std::string::npos ? host : fmt::format("[{}]", host);
  return port ? fmt::format("{}:{}", name, *port) : name;
}

bool Authority::IsLoopback() const { return client::Address{.host = host}.IsLoopback(); }

std::string LowerCase(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(),
                         [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
  return lower;
}

}  // namespace throng::gateway
