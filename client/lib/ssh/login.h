#pragma once

#include <atomic>
#include <deque>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "client/lib/address/address.h"
#include "client/lib/os/process.h"

namespace throng::client {

// One run of ssh, and what it has said. Any thread may ask.
class SshLogin {
 public:
  // Starts it with these further options, and with none of the forwards of the user's config.
  static std::shared_ptr<SshLogin> Start(const Address& address,
                                         const std::vector<std::string>& options,
                                         os::Process::Kind kind);

  os::Process& process() { return process_; }
  // It tells of that only with LogLevel=VERBOSE.
  bool is_authenticated() const { return authenticated_; }
  bool has_ended() const { return ended_; }
  // Its last few lines.
  std::vector<std::string> Complaints() const;

 private:
  SshLogin(const std::vector<std::string>& command, os::Process::Kind kind)
      : process_(command, kind) {}

  void Listen();

  os::Process process_;
  std::atomic<bool> authenticated_ = false;
  std::atomic<bool> ended_ = false;
  mutable std::mutex mutex_;
  std::deque<std::string> lines_;
};

}  // namespace throng::client
