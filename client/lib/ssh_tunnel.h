#pragma once

#include <cstdint>
#include <memory>
#include <stop_token>
#include <string>

#include "client/lib/address.h"

namespace throng::client {

// The system's ssh, forwarding a port of 127.0.0.1 to a server on another machine's loopback. It
// ends with this object, or with this process however that dies.
class SshTunnel {
 public:
  // Waits until ssh has logged in, for which it may ask questions on the terminal. Throws
  // std::runtime_error with ssh's own reason, or when a stop is requested.
  SshTunnel(const Address& address, const std::stop_token& stop);
  ~SshTunnel();
  SshTunnel(const SshTunnel&) = delete;
  SshTunnel& operator=(const SshTunnel&) = delete;

  std::uint16_t local_port() const { return local_port_; }
  bool has_ended() const;
  // The last line that ssh wrote, if any.
  std::string Complaint() const;

 private:
  struct Session;

  std::uint16_t local_port_;
  // Shared with the thread that listens to ssh.
  std::shared_ptr<Session> session_;
};

}  // namespace throng::client
