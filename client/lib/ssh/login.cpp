#include "client/lib/ssh/login.h"

#include <algorithm>
#include <cstddef>
#include <thread>

namespace throng::client {
namespace {

// The last line often only says that ssh gives up, and the one before it why. A jump host's reason
// is one line earlier still.
constexpr std::size_t kLinesKept = 3;

bool GivesNoCause(const std::string& line) {
  const auto starts = {"Transferred: ", "Bytes per second: ", "stdio forwarding failed"};
  return line.empty() ||
         std::ranges::any_of(starts, [&](const char* start) { return line.starts_with(start); });
}

}  // namespace

std::shared_ptr<SshLogin> SshLogin::Start(const Address& address,
                                          const std::vector<std::string>& options,
                                          os::Process::Kind kind) {
  std::vector<std::string> command = {"ssh"};
  command.insert(command.end(), options.begin(), options.end());
  // Through a connection that persists, the tunnel would outlive this ssh.
  for (const char* option :
       {"ClearAllForwardings=yes", "ControlPersist=no", "ServerAliveInterval=10"}) {
    command.insert(command.end(), {"-o", option});
  }
  if (address.ssh_port) command.insert(command.end(), {"-p", std::to_string(*address.ssh_port)});
  command.insert(command.end(),
                 {"--", address.user.empty() ? address.host : address.user + '@' + address.host});

  std::shared_ptr<SshLogin> login(new SshLogin(command, kind));
  // A ProxyCommand may hold ssh's output open after ssh has gone, so nobody waits for this thread.
  std::thread(&SshLogin::Listen, login).detach();
  return login;
}

std::vector<std::string> SshLogin::Complaints() const {
  const std::scoped_lock lock(mutex_);
  return {lines_.begin(), lines_.end()};
}

void SshLogin::Listen() {
  while (const auto line = process_.ReadLine()) {
    const std::scoped_lock lock(mutex_);
    if (line->starts_with("Authenticated to ")) {
      lines_.clear();
      authenticated_ = true;
    } else if (!GivesNoCause(*line) && (lines_.empty() || *line != lines_.back())) {
      lines_.push_back(*line);
      if (lines_.size() > kLinesKept) lines_.pop_front();
    }
  }
  ended_ = true;
}

}  // namespace throng::client
