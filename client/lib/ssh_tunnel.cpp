#include "client/lib/ssh_tunnel.h"

#include <fmt/format.h>

#include <atomic>
#include <chrono>
#include <cstddef>
#include <deque>
#include <mutex>
#include <stdexcept>
#include <thread>
#include <utility>
#include <vector>

#include "client/lib/os/process.h"

namespace throng::client {
namespace {

constexpr std::chrono::milliseconds kPollPause(20);
// The last line often only says that ssh gives up, and the one before it why.
constexpr std::size_t kLinesKept = 2;

std::vector<std::string> MakeCommand(const Address& address, const std::filesystem::path& socket) {
  std::vector<std::string> command = {
      "ssh", "-N", "-L", fmt::format("{}:127.0.0.1:{}", socket.string(), address.port)};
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
      : ssh(command, os::Process::Kind::kTunnel) {}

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

SshTunnel::SshTunnel(Address address, const std::stop_token& stop) : address_(std::move(address)) {
  if (!os::IsInstalled("ssh")) throw std::runtime_error("ssh:// needs the program ssh on PATH");
  LogIn(stop);
}

SshTunnel::~SshTunnel() { session_->ssh.Wait(); }

void SshTunnel::LogIn(const std::stop_token& stop) {
  socket_.Clear();
  const auto fresh = std::make_shared<Session>(MakeCommand(address_, socket_.path()));
  // A ProxyCommand may hold ssh's output open after ssh has gone, so nobody waits for this thread.
  std::thread(&Session::Listen, fresh).detach();

  // ssh opens its end of the forward once it has logged in.
  while (!fresh->ended && !stop.stop_requested()) {
    if (socket_.IsListening()) {
      const std::scoped_lock lock(mutex_);
      session_ = fresh;
      return;
    }
    std::this_thread::sleep_for(kPollPause);
  }
  const std::string ending = fresh->ssh.Wait().value_or("it ended at once");
  if (stop.stop_requested()) throw std::runtime_error("interrupted");
  const std::scoped_lock lock(fresh->mutex);
  if (fresh->lines.empty()) fresh->lines.push_back(ending);
  throw std::runtime_error(
      fmt::format("ssh to {} failed: {}", address_.host, fmt::join(fresh->lines, " / ")));
}

bool SshTunnel::has_ended() const { return session()->ended; }

std::string SshTunnel::Complaint() const {
  const std::shared_ptr<Session> present = session();
  const std::scoped_lock lock(present->mutex);
  return present->lines.empty() ? "" : present->lines.back();
}

std::shared_ptr<SshTunnel::Session> SshTunnel::session() const {
  const std::scoped_lock lock(mutex_);
  return session_;
}

}  // namespace throng::client
