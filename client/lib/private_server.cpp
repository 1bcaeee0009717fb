#include "client/lib/private_server.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <optional>
#include <stdexcept>
#include <string_view>
#include <system_error>
#include <thread>
#include <utility>

namespace throng::client {
namespace {

using namespace std::chrono_literals;

constexpr const char* kProgramName = "throng-server";
constexpr std::string_view kReadyPrefix = "listening on ";
constexpr std::string_view kReasonPrefix = "throng-server: ";
constexpr auto kExitGrace = 10s;

// Owns a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(other.Release()) {}
  ~Descriptor() { Close(); }

  int get() const { return number_; }
  int Release() { return std::exchange(number_, -1); }
  void Close() {
    if (number_ >= 0) close(Release());
  }

 private:
  int number_;
};

struct Pipe {
  Descriptor reader;
  Descriptor writer;
};

// Both ends close on exec: another child that inherited the lifeline would keep the server alive.
Pipe OpenPipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot start a private server");
  }
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

std::string FindProgram() {
  const char* chosen = std::getenv("THRONG_SERVER_PROGRAM");
  if (chosen != nullptr && *chosen != '\0') return chosen;
  std::error_code error;
  const auto sibling =
      std::filesystem::read_symlink("/proc/self/exe", error).replace_filename(kProgramName);
  return !error && access(sibling.c_str(), X_OK) == 0 ? sibling.string() : kProgramName;
}

pid_t Spawn(const std::string& program, int input, int output) {
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, input, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&files, output, STDERR_FILENO);

  // In a process group of its own the server misses a terminal's Ctrl-C, so that the client can
  // still talk to it while cleaning up. Nor does it inherit the signals that the client blocks.
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
  posix_spawnattr_setsigmask(&attributes, &none);

  std::array<const char*, 5> arguments = {program.c_str(), "--listen", "127.0.0.1:0", "--private"};
  pid_t process = -1;
  const int error = posix_spawnp(&process, program.c_str(), &files, &attributes,
                                 const_cast<char* const*>(arguments.data()), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) {
    throw std::runtime_error(fmt::format(
        "cannot run {}: {}; set THRONG_SERVER_PROGRAM to its path, or name a running server",
        program, std::strerror(error)));
  }
  return process;
}

// Unbuffered, so that whoever reads next misses nothing. Returns nothing at the end.
std::optional<std::string> ReadLine(const Descriptor& source) {
  std::string line;
  for (char next = 0; next != '\n';) {
    const ssize_t count = read(source.get(), &next, 1);
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) return line.empty() ? std::nullopt : std::optional(line);
    if (next != '\n') line += next;
  }
  return line;
}

// Waits for a process that has been asked to end, kills it if it lingers, and returns its status.
int Reap(pid_t process) {
  const auto deadline = std::chrono::steady_clock::now() + kExitGrace;
  int status = 0;
  while (waitpid(process, &status, WNOHANG) == 0) {
    if (std::chrono::steady_clock::now() > deadline) kill(process, SIGKILL);
    std::this_thread::sleep_for(2ms);
  }
  return status;
}

std::string DescribeEnd(int status) {
  return WIFSIGNALED(status) ? strsignal(WTERMSIG(status))
                             : fmt::format("exit status {}", WEXITSTATUS(status));
}

}  // namespace

PrivateServer::PrivateServer() {
  const std::string program = FindProgram();
  Pipe input = OpenPipe();
  Pipe output = OpenPipe();
  process_ = Spawn(program, input.reader.get(), output.writer.get());
  output.writer.Close();

  // Vulkan drivers print remarks of their own, so the server's lines are known by their prefixes.
  std::string reason;
  std::string last_line;
  while (const auto line = ReadLine(output.reader)) {
    if (line->starts_with(kReadyPrefix)) {
      address_ = line->substr(kReadyPrefix.size());
      lifeline_ = input.writer.Release();
      std::thread([log = std::move(output.reader)] {
        while (const auto entry = ReadLine(log)) std::fprintf(stderr, "%s\n", entry->c_str());
      }).detach();
      return;
    }
    if (line->starts_with(kReasonPrefix)) reason = line->substr(kReasonPrefix.size());
    if (!line->empty()) last_line = *line;
  }

  input.writer.Close();
  const int status = Reap(process_);
  if (!reason.empty()) throw std::runtime_error(reason);
  throw std::runtime_error(fmt::format("{} ended before it was ready ({}){}{}", program,
                                       DescribeEnd(status), last_line.empty() ? "" : ": ",
                                       last_line));
}

PrivateServer::~PrivateServer() {
  close(lifeline_);
  Reap(process_);
}

}  // namespace throng::client
