#include "server/ops/address.h"

#include <arpa/inet.h>
#include <netinet/in.h>

#include "server/base/error.h"
#include "server/base/name_lookup.h"
#include "server/base/strings.h"

namespace throng::ops {
namespace {

bool Bracketed(std::string_view host) { return host.starts_with('[') && host.ends_with(']'); }

bool IsHost(std::string_view host) {
  return Bracketed(host) ? IsAlphanumericOr(host.substr(1, host.size() - 2), ":.%-_")
                         : IsAlphanumericOr(host, ".-_");
}

}  // namespace

std::string Address::text() const { return fmt::format("{}:{}", host, port); }

bool Address::loopback() const {
  if (Bracketed(host)) {
    in6_addr ipv6{};
    return inet_pton(AF_INET6, host.substr(1, host.size() - 2).c_str(), &ipv6) == 1 &&
           IN6_IS_ADDR_LOOPBACK(&ipv6);
  }
  in_addr ipv4{};
  if (inet_pton(AF_INET, host.c_str(), &ipv4) != 1) return host == "localhost";
  return ntohl(ipv4.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
}

Address ParseAddress(std::string_view text) {
  const std::size_t colon = text.rfind(':');
  if (colon != std::string_view::npos && IsHost(text.substr(0, colon))) {
    const auto port = ParseAs<std::uint16_t>(text.substr(colon + 1));
    if (port) return {std::string(text.substr(0, colon)), *port};
  }
  throw Invalid("must be HOST:PORT with a port from 0 to 65535, not {}", Quoted(text));
}

}  // namespace throng::ops
