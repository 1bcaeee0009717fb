#include "client/lib/os/windows/own_port.h"

#include <winsock2.h>
// It needs that one first.
#include <iphlpapi.h>

#include <algorithm>
#include <limits>
#include <vector>

#include "client/lib/os/windows/handle.h"

namespace throng::client::os {
namespace {

constexpr int kStopPollMilliseconds = 50;

SOCKET OpenSocket() {
  WSADATA version{};
  WSAStartup(MAKEWORD(2, 2), &version);
  return WSASocketW(AF_INET, SOCK_STREAM, IPPROTO_TCP, nullptr, 0,
                    WSA_FLAG_OVERLAPPED | WSA_FLAG_NO_HANDLE_INHERIT);
}

bool TurnOn(const Socket& socket, int level, int option) {
  const BOOL on = TRUE;
  return setsockopt(socket.get(), level, option, reinterpret_cast<const char*>(&on), sizeof on) ==
         0;
}

int AsCount(std::size_t size) {
  return static_cast<int>(std::min<std::size_t>(size, std::numeric_limits<int>::max()));
}

// Whether the connection from that address to this port of 127.0.0.1 is one of this process's.
bool IsOwn(const sockaddr_in& caller, std::uint16_t port) {
  std::vector<DWORD> memory;
  DWORD size = 0;
  DWORD result = ERROR_INSUFFICIENT_BUFFER;
  while (result == ERROR_INSUFFICIENT_BUFFER) {
    memory.resize(size / sizeof(DWORD) + 1);
    result = GetExtendedTcpTable(memory.data(), &size, /*bOrder=*/FALSE, AF_INET,
                                 TCP_TABLE_OWNER_PID_ALL, 0);
  }
  if (result != NO_ERROR) return false;
  const auto* table = reinterpret_cast<const MIB_TCPTABLE_OWNER_PID*>(memory.data());
  return std::ranges::any_of(std::span(table->table, table->dwNumEntries), [&](const auto& row) {
    return row.dwOwningPid == GetCurrentProcessId() && row.dwLocalAddr == caller.sin_addr.s_addr &&
           static_cast<u_short>(row.dwLocalPort) == caller.sin_port &&
           row.dwRemoteAddr == htonl(INADDR_LOOPBACK) &&
           static_cast<u_short>(row.dwRemotePort) == htons(port);
  });
}

}  // namespace

Socket::Socket(std::uintptr_t handle) : handle_(handle) {
  RequireSuccess(handle != INVALID_SOCKET);
}

Socket::~Socket() { closesocket(handle_); }

std::size_t Socket::Read(std::span<char> into) const {
  return static_cast<std::size_t>(std::max(0, recv(handle_, into.data(), AsCount(into.size()), 0)));
}

bool Socket::Write(std::string_view bytes) const {
  while (!bytes.empty()) {
    const int count = send(handle_, bytes.data(), AsCount(bytes.size()), 0);
    if (count < 0) return false;
    bytes.remove_prefix(static_cast<std::size_t>(count));
  }
  return true;
}

void Socket::EndWriting() const { shutdown(handle_, SD_SEND); }

// On Windows, shutdown only refuses later calls.
void Socket::Cut() const {
  shutdown(handle_, SD_BOTH);
  CancelIoEx(reinterpret_cast<HANDLE>(handle_), nullptr);
}

OwnPort::OwnPort() : listener_(OpenSocket()) {
  sockaddr_in address{};
  address.sin_family = AF_INET;
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  int size = sizeof address;
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  // Otherwise another program could bind the same port, and be sent the token.
  RequireSuccess(TurnOn(listener_, SOL_SOCKET, SO_EXCLUSIVEADDRUSE) &&
                 bind(listener_.get(), generic, size) == 0 &&
                 listen(listener_.get(), SOMAXCONN) == 0 &&
                 getsockname(listener_.get(), generic, &size) == 0);
  number_ = ntohs(address.sin_port);
}

std::unique_ptr<Socket> OwnPort::Accept(const std::stop_token& stop) const {
  while (!stop.stop_requested()) {
    WSAPOLLFD waiting{.fd = listener_.get(), .events = POLLRDNORM};
    if (WSAPoll(&waiting, 1, kStopPollMilliseconds) <= 0) continue;
    sockaddr_in caller{};
    int size = sizeof caller;
    const SOCKET accepted = accept(listener_.get(), reinterpret_cast<sockaddr*>(&caller), &size);
    if (accepted == INVALID_SOCKET) continue;
    auto socket = std::make_unique<Socket>(accepted);
    if (!IsOwn(caller, number_)) continue;
    TurnOn(*socket, IPPROTO_TCP, TCP_NODELAY);
    return socket;
  }
  return nullptr;
}

}  // namespace throng::client::os
