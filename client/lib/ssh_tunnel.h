#pragma once

#include <filesystem>
#include <memory>
#include <mutex>
#include <stop_token>
#include <string>

#include "client/lib/address.h"
#include "client/lib/os/socket_folder.h"

namespace throng::client {

// The system's ssh, forwarding a socket of this account's to a server on another machine's
// loopback. It ends with this object, or with this process however that dies.
class SshTunnel {
 public:
  // Calls LogIn.
  SshTunnel(Address address, const std::stop_token& stop);
  ~SshTunnel();
  SshTunnel(const SshTunnel&) = delete;
  SshTunnel& operator=(const SshTunnel&) = delete;

  // Starts an ssh in place of one that has ended, and waits until it has logged in, for which it
  // may ask questions on the terminal. Throws std::runtime_error with ssh's own reason, or when a
  // stop is requested. Only one thread may call it, while others use the methods below.
  void LogIn(const std::stop_token& stop);

  std::filesystem::path socket() const { return folder_.path() / "socket"; }
  bool has_ended() const;
  // The last line that ssh wrote, if any.
  std::string Complaint() const;

 private:
  struct Session;

  std::shared_ptr<Session> session() const;

  const Address address_;
  const os::SocketFolder folder_;
  mutable std::mutex mutex_;
  // Shared with the thread that listens to ssh.
  std::shared_ptr<Session> session_;
};

}  // namespace throng::client
