// ssh can leave out the forwards of the user's config only by leaving out those of its command line
// too. So one ssh logs in with none, and a second asks it for ours through a control socket.
#include "client/lib/ssh_tunnel.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <atomic>
#include <chrono>
#include <cstddef>
#include <deque>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <thread>
#include <utility>
#include <vector>

#include "client/lib/os/process.h"

namespace throng::client {
namespace {

constexpr std::chrono::milliseconds kPollPause(20);
// The last line often only says that ssh gives up, and the one before it why. A jump host's reason
// is one line earlier still.
constexpr std::size_t kLinesKept = 3;

std::vector<std::string> LoginCommand(const Address& address,
                                      const std::filesystem::path& control) {
  std::vector<std::string> command = {"ssh", "-N", "-S", control.string()};
  // Through the user's own master connection, or one that persists, the forward would outlive this
  // ssh.
  for (const char* option : {"ClearAllForwardings=yes", "ControlMaster=yes", "ControlPersist=no",
                             "ServerAliveInterval=10"}) {
    command.insert(command.end(), {"-o", option});
  }
  if (address.ssh_port) command.insert(command.end(), {"-p", std::to_string(*address.ssh_port)});
  command.insert(command.end(),
                 {"--", address.user.empty() ? address.host : address.user + '@' + address.host});
  return command;
}

// Returns why it failed, if it did. It reads no config, or it would ask for those forwards as well.
std::optional<std::string> AddForward(const Address& address, const std::filesystem::path& control,
                                      const std::filesystem::path& socket) {
  const std::string forward = fmt::format("{}:127.0.0.1:{}", socket.string(), address.port);
  os::Process ssh({"ssh", "-F", "/dev/null", "-S", control.string(), "-O", "forward", "-L", forward,
                   "--", address.host},
                  os::Process::Kind::kFilter);
  const std::string complaint = ssh.ReadFirstLine();
  std::optional<std::string> failure = ssh.Wait();
  if (failure && !complaint.empty()) failure = complaint;
  return failure;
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
  const std::filesystem::path control = folder_.path() / "control";
  for (const auto& left_over : {control, socket()}) std::filesystem::remove(left_over);
  const auto fresh = std::make_shared<Session>(LoginCommand(address_, control));
  // A ProxyCommand may hold ssh's output open after ssh has gone, so nobody waits for this thread.
  std::thread(&Session::Listen, fresh).detach();

  // ssh makes the control socket once it has logged in.
  std::optional<std::string> refusal;
  while (!fresh->ended && !stop.stop_requested()) {
    if (std::filesystem::exists(control)) {
      refusal = AddForward(address_, control, socket());
      if (refusal) break;
      const std::scoped_lock lock(mutex_);
      session_ = fresh;
      return;
    }
    std::this_thread::sleep_for(kPollPause);
  }
  const std::string ending = fresh->ssh.Wait().value_or("it ended at once");
  if (stop.stop_requested()) throw std::runtime_error("interrupted");
  const std::scoped_lock lock(fresh->mutex);
  if (refusal) fresh->lines.push_back(*refusal);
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
