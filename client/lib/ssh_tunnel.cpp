#include "client/lib/ssh_tunnel.h"

#include <fmt/format.h>

#include <atomic>
#include <chrono>
#include <cstddef>
#include <deque>
#include <mutex>
#include <stdexcept>
#include <thread>
#include <vector>

#include "client/lib/os/loopback.h"
#include "client/lib/os/process.h"

namespace throng::client {
namespace {

constexpr std::chrono::milliseconds kPollPause(20);
// The last line often only says that ssh gives up, and the one before it why.
constexpr std::size_t kLinesKept = 2;

std::vector<std::string> MakeCommand(const Address& address, std::uint16_t local_port) {
  std::vector<std::string> command = {
      "ssh", "-N", "-L", fmt::format("127.0.0.1:{}:127.0.0.1:{}", local_port, address.port)};
  // Through a shared master connection, the forward would outlive this ssh.
  for (const char* option :
       {"ControlPath=none", "ExitOnForwardFailure=yes", "ServerAliveInterval=10"}) {
    command.insert(command.end(), {"-o", option});
  }
  if (address.ssh_port) command.insert(command.end(), {"-p", std::to_string(*address.ssh_port)});
  command.insert(command.end(),
                 {"--", address.user.empty() ? address.host : address.user + '@' + address.host});
  return command;
}

}  // namespace

struct SshTunnel::Session {
  explicit Session(const std::vector<std::string>& command)
      : ssh(command, os::Process::Kind::kInteractive) {}

  void Listen() {
    while (const auto line = ssh.ReadLine()) {
      const std::scoped_lock lock(mutex);
      if (line->empty() || (!lines.empty() && *line == lines.back())) continue;
      lines.push_back(*line);
      if (lines.size() > kLinesKept) lines.pop_front();
    }
    ended = true;
  }

  os::Process ssh;
  std::mutex mutex;
  std::deque<std::string> lines;
  std::atomic<bool> ended = false;
};

SshTunnel::SshTunnel(const Address& address, const std::stop_token& stop)
    : local_port_(os::FindFreePort()) {
  if (!os::IsInstalled("ssh")) throw std::runtime_error("ssh:// needs the program ssh on PATH");
  session_ = std::make_shared<Session>(MakeCommand(address, local_port_));
  // A ProxyCommand may hold ssh's output open after ssh has gone, so nobody waits for this thread.
  std::thread(&Session::Listen, session_).detach();

  // ssh opens its end of the forward once it has logged in.
  while (!has_ended() && !stop.stop_requested()) {
    if (os::IsListening(local_port_)) return;
    std::this_thread::sleep_for(kPollPause);
  }
  const std::string ending = session_->ssh.Wait().value_or("it ended at once");
  if (stop.stop_requested()) throw std::runtime_error("interrupted");
  const std::scoped_lock lock(session_->mutex);
  if (session_->lines.empty()) session_->lines.push_back(ending);
  throw std::runtime_error(
      fmt::format("ssh to {} failed: {}", address.host, fmt::join(session_->lines, " / ")));
}

SshTunnel::~SshTunnel() { session_->ssh.Wait(); }

bool SshTunnel::has_ended() const { return session_->ended; }

std::string SshTunnel::Complaint() const {
  const std::scoped_lock lock(session_->mutex);
  return session_->lines.empty() ? "" : session_->lines.back();
}

}  // namespace throng::client
