#pragma once

#include <memory>
#include <mutex>
#include <stop_token>
#include <string>

#include "client/lib/address/address.h"
#include "client/lib/ssh/entrance.h"
#include "client/lib/ssh/login.h"

namespace throng::client {

// The system's ssh, leading from an entrance on this machine to a server on another machine's
// loopback. It ends with this object, or with this process however that dies.
class SshTunnel {
 public:
  // Calls LogIn.
  SshTunnel(const Address& address, const std::stop_token& stop);
  ~SshTunnel();
  SshTunnel(const SshTunnel&) = delete;
  SshTunnel& operator=(const SshTunnel&) = delete;

  // Starts an ssh in place of one that has ended, and waits until it has logged in, for which it
  // may ask questions on the terminal. Throws std::runtime_error with ssh's own reason, or when a
  // stop is requested. Only one thread may call it, while others use the methods below.
  void LogIn(const std::stop_token& stop);

  const SshEntrance& entrance() const { return *entrance_; }
  bool has_ended() const { return login()->has_ended(); }
  // The last line that ssh wrote, if any.
  std::string Complaint() const;

 private:
  std::shared_ptr<SshLogin> login() const;

  const std::string host_;
  std::unique_ptr<SshEntrance> entrance_;
  mutable std::mutex mutex_;
  std::shared_ptr<SshLogin> login_;
};

}  // namespace throng::client
