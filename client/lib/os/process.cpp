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
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <sstream>
#include <system_error>
#include <thread>
#include <utility>

#include "client/lib/os/descriptor.h"

#ifdef __APPLE__
#include <mach-o/dyld.h>
extern char** environ;
#endif

namespace throng::client::os {
namespace {

using namespace std::chrono_literals;

constexpr auto kExitGrace = 10s;

// Unlike SIGKILL, SIGALRM lets ssh restore a terminal at which it is asking for a password.
int EndingSignal(Process::Kind kind) { return kind == Process::Kind::kTunnel ? SIGALRM : SIGTERM; }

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

pid_t Spawn(std::vector<std::string>& command, int input, int output, bool filter) {
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, input, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&files, output, STDERR_FILENO);

  // Ignoring the signals would not do, since ffmpeg sets handlers for them.
  sigset_t blocked;
  sigemptyset(&blocked);
  if (filter) {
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

}  // namespace

std::filesystem::path ProgramFolder() {
  std::error_code ignored;
#ifdef __APPLE__
  std::array<char, 4096> path{};
  std::uint32_t size = path.size();
  if (_NSGetExecutablePath(path.data(), &size) != 0) return {};
  return std::filesystem::canonical(path.data(), ignored).parent_path();
#else
  return std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path();
#endif
}

bool IsInstalled(const std::string& program) {
  const char* variable = std::getenv("PATH");
  std::istringstream folders(variable != nullptr ? variable : "/bin:/usr/bin");
  for (std::string folder; std::getline(folders, folder, ':');) {
    if (access((std::filesystem::path(folder) / program).c_str(), X_OK) == 0) return true;
  }
  return false;
}

Process::Process(std::vector<std::string> command, Kind kind) : kind_(kind) {
  // Only the terminal's own process group may read from it, so there Ctrl-C is ignored instead.
  if (kind != Kind::kFilter) command.insert(command.begin(), {"/bin/sh", "-c", Tether(kind), "sh"});

  // A child that another thread starts before the new descriptors are marked would hold them open.
  static std::mutex starting;
  const std::scoped_lock lock(starting);
  Channel input = OpenSocketPair();
  Channel output = OpenPipe();
  id_ = Spawn(command, input.reader.get(), output.writer.get(), kind == Kind::kFilter);
  input_ = input.writer.Release();
  output_ = output.reader.Release();
}

Process::~Process() {
  Wait();
  close(output_);
}

bool Process::Write(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = send(input_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (count < 0 && errno != EINTR) return false;
    if (count > 0) bytes.remove_prefix(static_cast<std::size_t>(count));
  }
  return true;
}

void Process::CloseInput() {
  if (input_ >= 0) close(std::exchange(input_, -1));
}

std::optional<std::string> Process::ReadLine() const {
  std::string line;
  for (char next = 0; next != '\n';) {
    const ssize_t count = read(output_, &next, 1);
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) return line.empty() ? std::nullopt : std::optional(line);
    if (next != '\n' && next != '\r') line += next;
  }
  return line;
}

std::string Process::ReadFirstLine() const {
  std::string first;
  while (const auto line = ReadLine()) {
    if (first.empty()) first = *line;
  }
  return first;
}

void Process::Kill() const {
  if (!status_) kill(id_, SIGKILL);
}

std::optional<std::string> Process::Wait() {
  if (!status_) {
    if (kind_ != Kind::kFilter) {
      // Dismisses the watcher, which must not signal an id that has been given up.
      Write("\n");
      kill(id_, EndingSignal(kind_));
    }
    CloseInput();
    status_ = Reap(id_);
  }
  const int status = *status_;
  if (WIFSIGNALED(status)) return strsignal(WTERMSIG(status));
  if (WEXITSTATUS(status) != 0) return fmt::format("exit status {}", WEXITSTATUS(status));
  return std::nullopt;
}

}  // namespace throng::client::os
