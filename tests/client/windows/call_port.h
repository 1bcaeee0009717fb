#pragma once

#include <winsock2.h>

#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>

#include "client/lib/os/windows/own_port.h"

namespace throng::client {

// Connects to the port of 127.0.0.1 that a target such as "ipv4:127.0.0.1:7464" ends in.
inline std::unique_ptr<os::Socket> CallPort(const std::string& target) {
  WSADATA version{};
  WSAStartup(MAKEWORD(2, 2), &version);
  auto caller = std::make_unique<os::Socket>(socket(AF_INET, SOCK_STREAM, IPPROTO_TCP));
  sockaddr_in address{};
  address.sin_family = AF_INET;
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  address.sin_port = htons(static_cast<u_short>(std::stoi(target.substr(target.rfind(':') + 1))));
  if (connect(caller->get(), reinterpret_cast<sockaddr*>(&address), sizeof address) != 0) {
    throw std::runtime_error("cannot connect to " + target);
  }
  return caller;
}

// Sends the bytes, and returns as many of the answer, or all of a shorter one.
inline std::string Exchange(const os::Socket& socket, const std::string& bytes) {
  socket.Write(bytes);
  std::string answer(bytes.size(), '\0');
  std::size_t size = 0;
  while (size < answer.size()) {
    const std::size_t count = socket.Read(std::span(answer).subspan(size));
    if (count == 0) break;
    size += count;
  }
  return answer.substr(0, size);
}

}  // namespace throng::client
