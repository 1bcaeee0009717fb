#include "client/lib/address/address.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <regex>
#include <system_error>

#include "client/lib/files/input_error.h"

namespace throng::client {
namespace {

constexpr std::uint16_t kDefaultPort = 7464;
constexpr std::size_t kNone = std::string_view::npos;

std::string_view WithoutBlanks(std::string_view text) {
  constexpr std::string_view kBlanks = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
  return text.substr(0, text.find_last_not_of(kBlanks) + 1);
}

// A scheme may be in any letter case.
bool ConsumeScheme(std::string_view& text, std::string_view scheme) {
  const auto lower = [](unsigned char c) { return static_cast<char>(std::tolower(c)); };
  if (!std::ranges::equal(text.substr(0, scheme.size()), scheme, {}, lower)) return false;
  text.remove_prefix(scheme.size());
  return true;
}

// ssh would take a leading '-' for an option, and may hand names to a shell in a ProxyCommand.
bool IsName(std::string_view text, std::string_view punctuation) {
  return !text.empty() && !text.starts_with('-') && std::ranges::all_of(text, [&](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 || punctuation.find(c) != kNone;
  });
}

// Returns 0 unless the text is a port.
std::uint16_t ReadPort(std::string_view text) {
  std::uint16_t port = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), port);
  return error == std::errc() && end == text.data() + text.size() ? port : 0;
}

// Reads HOST[:PORT], and returns whether it was valid.
bool ReadHost(std::string_view text, std::string& host, std::optional<std::uint16_t>& port) {
  if (const std::size_t colon = text.rfind(':'); colon != kNone && !text.ends_with(']')) {
    port = ReadPort(text.substr(colon + 1));
    text = text.substr(0, colon);
  }
  const bool bracketed = text.starts_with('[') && text.ends_with(']');
  host = bracketed ? text.substr(1, text.size() - 2) : text;
  return port != 0 && IsName(host, bracketed ? ":.%" : "._-");
}

bool ReadSsh(std::string_view text, Address& address) {
  const std::size_t slash = std::min(text.find('/'), text.size());
  address.port = slash + 1 < text.size() ? ReadPort(text.substr(slash + 1)) : kDefaultPort;
  text = text.substr(0, slash);
  if (const std::size_t at = text.rfind('@'); at != kNone) {
    address.user = text.substr(0, at);
    if (!IsName(address.user, "._-@+")) return false;
    text.remove_prefix(at + 1);
  }
  return ReadHost(text, address.host, address.ssh_port) && address.port != 0;
}

}  // namespace

Address Address::Parse(std::string_view text) {
  Address address;
  std::string_view rest = WithoutBlanks(text);
  if (ConsumeScheme(rest, "ssh://")) {
    address.scheme = Scheme::kSsh;
    if (ReadSsh(rest, address)) return address;
    throw InputError(fmt::format(
        "'{}' is not ssh://[USER@]HOST[:SSH_PORT][/PORT], with names that do not start with '-'",
        text));
  }
  if (ConsumeScheme(rest, "tls://")) address.scheme = Scheme::kTls;
  if (rest.ends_with('/')) rest.remove_suffix(1);
  if (std::optional<std::uint16_t> port; ReadHost(rest, address.host, port) && port) {
    address.port = *port;
    return address;
  }
  throw InputError(
      fmt::format("'{}' is not HOST:PORT such as {}, tls://HOST:PORT or ssh://[USER@]HOST", text,
                  kDefaultAddress));
}

bool Address::IsLoopback() const {
  // Anything that is not quite an address, such as 127.0.0.256, would be looked up as a name.
  static const std::regex kLoopback(
      R"(localhost|::1|(0{1,4}:){7}0{0,3}1|127(\.(25[0-5]|(2[0-4]|1\d|[1-9])?\d)){3})",
      std::regex::icase);
  return std::regex_match(host, kLoopback);
}

}  // namespace throng::client
