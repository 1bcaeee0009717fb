#include "server/access/socket_owner.h"

#include <fmt/format.h>
#include <linux/inet_diag.h>
#include <linux/netlink.h>
#include <linux/sock_diag.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cstring>
#include <fstream>
#include <limits>
#include <sstream>

namespace throng::rpc {
namespace {

std::vector<SocketAddress> Resolve(const std::string& host_and_port, int flags) {
  const std::size_t colon = host_and_port.rfind(':');
  if (colon == std::string::npos) return {};
  std::string host = host_and_port.substr(0, colon);
  if (host.starts_with('[')) host = host.substr(1, host.size() - 2);
  const addrinfo hints{.ai_flags = flags | AI_NUMERICSERV | AI_V4MAPPED | AI_ALL,
                       .ai_family = AF_INET6,
                       .ai_socktype = SOCK_STREAM};
  addrinfo* list = nullptr;
  if (getaddrinfo(host.c_str(), &host_and_port[colon + 1], &hints, &list) != 0) return {};
  std::vector<SocketAddress> addresses;
  for (const addrinfo* entry = list; entry != nullptr; entry = entry->ai_next) {
    const auto& address = *reinterpret_cast<const sockaddr_in6*>(entry->ai_addr);
    addresses.push_back({address.sin6_addr, ntohs(address.sin6_port)});
  }
  freeaddrinfo(list);
  return addresses;
}

// A socket that its process has closed lingers without an inode, and may then pass for root's.
bool IsOpen(unsigned state, std::uint64_t inode) { return state == TCP_ESTABLISHED && inode != 0; }

std::optional<uid_t> SocketOwnerByNetlink(const SocketAddress& client,
                                          const SocketAddress& server) {
  struct {
    nlmsghdr header;
    inet_diag_req_v2 body;
  } request{.header = {.nlmsg_len = sizeof request,
                       .nlmsg_type = SOCK_DIAG_BY_FAMILY,
                       .nlmsg_flags = NLM_F_REQUEST},
            .body = {.sdiag_family = AF_INET6,
                     .sdiag_protocol = IPPROTO_TCP,
                     .id = {.idiag_sport = htons(client.port),
                            .idiag_dport = htons(server.port),
                            .idiag_cookie = {INET_DIAG_NOCOOKIE, INET_DIAG_NOCOOKIE}}}};
  std::memcpy(request.body.id.idiag_src, &client.host, sizeof client.host);
  std::memcpy(request.body.id.idiag_dst, &server.host, sizeof server.host);
  struct {
    nlmsghdr header;
    inet_diag_msg body;
  } answer{};

  const int kernel = socket(AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC, NETLINK_SOCK_DIAG);
  if (kernel < 0) return std::nullopt;
  // The kernel has answered by the time that send returns.
  const bool answered = send(kernel, &request, sizeof request, 0) == sizeof request &&
                        recv(kernel, &answer, sizeof answer, MSG_DONTWAIT) == sizeof answer &&
                        answer.header.nlmsg_type == SOCK_DIAG_BY_FAMILY;
  close(kernel);
  if (!answered || !IsOpen(answer.body.idiag_state, answer.body.idiag_inode)) return std::nullopt;
  return answer.body.idiag_uid;
}

// As /proc/net/tcp6 writes it. /proc/net/tcp has only the last of the four words.
std::string InProcForm(const SocketAddress& address) {
  const auto& words = address.host.s6_addr32;
  return fmt::format("{:08X}{:08X}{:08X}{:08X}:{:04X}", words[0], words[1], words[2], words[3],
                     address.port);
}

std::optional<uid_t> FindInTable(const char* path, std::string_view client,
                                 std::string_view server) {
  std::ifstream table(path);
  for (std::string line; std::getline(table, line);) {
    std::istringstream row(line);
    std::string local;
    std::string remote;
    std::string other;
    unsigned state = 0;
    uid_t owner = 0;
    std::uint64_t inode = 0;
    row >> other >> local >> remote >> std::hex >> state >> other >> other >> other >> std::dec >>
        owner >> other >> inode;
    if (row && local == client && remote == server && IsOpen(state, inode)) return owner;
  }
  return std::nullopt;
}

// In a user namespace, every account from outside has one and the same number.
bool StandsForOutsiders(uid_t account) {
  static const std::optional<uid_t> kOutsiders = []() -> std::optional<uid_t> {
    uid_t first = 0;
    uid_t mapped = std::numeric_limits<uid_t>::max();
    std::ifstream("/proc/self/uid_map") >> first >> first >> mapped;
    if (mapped == std::numeric_limits<uid_t>::max()) return std::nullopt;
    uid_t overflow = 65534;
    std::ifstream("/proc/sys/kernel/overflowuid") >> overflow;
    return overflow;
  }();
  return account == kOutsiders;
}

}  // namespace

std::optional<SocketAddress> ParsePeer(std::string_view peer) {
  if (!peer.starts_with("ipv4:") && !peer.starts_with("ipv6:")) return std::nullopt;
  std::string text(peer.substr(peer.find(':') + 1));
  if (text.starts_with("%5B")) text.replace(0, 3, "[");
  if (const std::size_t at = text.rfind("%5D"); at != std::string::npos) text.replace(at, 3, "]");
  const std::vector<SocketAddress> addresses = Resolve(text, AI_NUMERICHOST);
  return addresses.empty() ? std::nullopt : std::optional(addresses.front());
}

std::vector<SocketAddress> AddressesOf(const std::string& host_and_port) {
  constexpr std::string_view kLocalhost = "localhost:";
  if (!host_and_port.starts_with(kLocalhost)) return Resolve(host_and_port, 0);
  // gRPC listens on both, even where /etc/hosts gives the name only one, as on Ubuntu.
  const std::string port = host_and_port.substr(kLocalhost.size());
  return {Resolve("127.0.0.1:" + port, AI_NUMERICHOST).at(0),
          Resolve("[::1]:" + port, AI_NUMERICHOST).at(0)};
}

std::optional<uid_t> SocketOwnerInProc(const SocketAddress& client, const SocketAddress& server) {
  constexpr std::size_t kMappedPrefix = 24;
  const std::string from = InProcForm(client);
  const std::string to = InProcForm(server);
  const std::optional<uid_t> owner = FindInTable("/proc/net/tcp6", from, to);
  if (owner || !IN6_IS_ADDR_V4MAPPED(&client.host)) return owner;
  return FindInTable("/proc/net/tcp", from.substr(kMappedPrefix), to.substr(kMappedPrefix));
}

std::optional<uid_t> SocketOwner(const SocketAddress& client, const SocketAddress& server) {
  if (IN6_IS_ADDR_V4MAPPED(&client.host) != IN6_IS_ADDR_V4MAPPED(&server.host)) return std::nullopt;
  std::optional<uid_t> owner = SocketOwnerByNetlink(client, server);
  if (!owner) owner = SocketOwnerInProc(client, server);
  return owner && StandsForOutsiders(*owner) ? std::nullopt : owner;
}

}  // namespace throng::rpc
