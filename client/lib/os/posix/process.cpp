#include "client/lib/os/process.h"

#include <fmt/format.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstring>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>

#include "client/lib/os/descriptor.h"

#ifdef __APPLE__
extern char** environ;
#endif

namespace throng::client::os {
namespace {

using namespace std::chrono_literals;

constexpr auto kExitGrace = 10s;

// Unlike SIGKILL, SIGALRM lets ssh restore a terminal at which it is asking for a password.
int EndingSignal(Process::Kind kind) {
  return kind == Process::Kind::kInteractive ? SIGTERM : SIGALRM;
}

bool NeedsTether(Process::Kind kind) {
  return kind == Process::Kind::kInteractive || kind == Process::Kind::kTunnel;
}

// A script that becomes the command in its arguments, and leaves a watcher that ends that command
// if the input closes without a line. The input closes when this process dies, even by SIGKILL.
std::string Tether(Process::Kind kind) {
  const bool tunnel = kind == Process::Kind::kTunnel;
  return fmt::format(R"(trap '' INT {}
exec 3<&0 </dev/null
(read -r _ <&3 || kill -{} $$) >/dev/null 2>&1 &
exec "$@" 3<&-)",
                     tunnel ? "HUP TERM" : "", EndingSignal(kind));
}

struct Channel {
  Descriptor reader;
  Descriptor writer;
};

// Unlike a pipe, a socket can be written to without risking SIGPIPE.
Channel OpenSocketPair() {
  std::array ends = {-1, -1};
  if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) != 0) ends = {-1, -1};
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

Channel OpenPipe() {
  std::array ends = {-1, -1};
  if (pipe(ends.data()) != 0) ends = {-1, -1};
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

pid_t Spawn(std::vector<std::string>& command, int input, int output, int error_output,
            Process::Kind kind) {
  const bool filter = kind == Process::Kind::kFilter;
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, input, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&files, error_output, STDERR_FILENO);

  // Ignoring the signals would not do, since ffmpeg sets handlers for them.
  sigset_t blocked;
  sigemptyset(&blocked);
  if (kind == Process::Kind::kRelay) sigaddset(&blocked, SIGINT);
  if (!NeedsTether(kind)) {
    sigaddset(&blocked, SIGTERM);
    sigaddset(&blocked, SIGHUP);
  }
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETSIGMASK | (filter ? POSIX_SPAWN_SETPGROUP : 0));
  posix_spawnattr_setsigmask(&attributes, &blocked);

  std::vector<char*> arguments(command.size() + 1);
  for (std::size_t i = 0; i < command.size(); ++i) arguments[i] = command[i].data();
  pid_t id = -1;
  const int error = posix_spawnp(&id, arguments[0], &files, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) throw std::system_error(error, std::generic_category());
  return id;
}

int Reap(pid_t id) {
  const auto deadline = std::chrono::steady_clock::now() + kExitGrace;
  int status = 0;
  while (waitpid(id, &status, WNOHANG) == 0) {
    if (std::chrono::steady_clock::now() > deadline) kill(id, SIGKILL);
    std::this_thread::sleep_for(2ms);
  }
  return status;
}

std::size_t ReadSome(const Descriptor& pipe, std::span<char> into) {
  ssize_t count = 0;
  do {
    count = read(pipe.get(), into.data(), into.size());
  } while (count < 0 && errno == EINTR);
  return count < 0 ? 0 : static_cast<std::size_t>(count);
}

}  // namespace

struct Process::Child {
  Kind kind;
  pid_t id;
  std::optional<Descriptor> input;
  Descriptor lines;
  Descriptor data;
  std::optional<int> status;
};

Process::Process(std::vector<std::string> command, Kind kind) {
  // Only the terminal's own process group may read from it, so there Ctrl-C is ignored instead.
  if (NeedsTether(kind)) command.insert(command.begin(), {"/bin/sh", "-c", Tether(kind), "sh"});

  // A child that another thread starts before the new descriptors are marked would hold them open.
  static std::mutex starting;
  const std::scoped_lock lock(starting);
  Channel input = OpenSocketPair();
  Channel lines = OpenPipe();
  Channel data = OpenPipe();
  const Descriptor& output = kind == Kind::kRelay ? data.writer : lines.writer;
  const pid_t id = Spawn(command, input.reader.get(), output.get(), lines.writer.get(), kind);
  child_ = std::make_unique<Child>(Child{.kind = kind,
                                         .id = id,
                                         .input = std::move(input.writer),
                                         .lines = std::move(lines.reader),
                                         .data = std::move(data.reader)});
}

Process::~Process() { Wait(); }

bool Process::Write(std::string_view bytes) const {
  if (!child_->input) return false;
  while (!bytes.empty()) {
    const ssize_t count = send(child_->input->get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (count < 0 && errno != EINTR) return false;
    if (count > 0) bytes.remove_prefix(static_cast<std::size_t>(count));
  }
  return true;
}

void Process::CloseInput() { child_->input.reset(); }

std::size_t Process::Read(std::span<char> into) const { return ReadSome(child_->data, into); }

std::optional<char> Process::ReadCharacter() const {
  char next = 0;
  return ReadSome(child_->lines, {&next, 1}) == 1 ? std::optional(next) : std::nullopt;
}

void Process::Kill() const {
  if (!child_->status) kill(child_->id, SIGKILL);
}

std::optional<std::string> Process::Wait() {
  if (!child_->status) {
    // Dismisses the watcher, which must not signal an id that has been given up.
    if (NeedsTether(child_->kind)) Write("\n");
    if (child_->kind != Kind::kFilter) kill(child_->id, EndingSignal(child_->kind));
    CloseInput();
    child_->status = Reap(child_->id);
  }
  // macOS's macros take its address.
  int status = *child_->status;
  if (WIFSIGNALED(status)) return strsignal(WTERMSIG(status));
  if (WEXITSTATUS(status) != 0) return fmt::format("exit status {}", WEXITSTATUS(status));
  return std::nullopt;
}

}  // namespace throng::client::os
