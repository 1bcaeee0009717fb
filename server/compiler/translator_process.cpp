#include "server/compiler/translator_process.h"

#include <fcntl.h>
#include <google/protobuf/io/zero_copy_stream_impl.h>
#include <google/protobuf/util/delimited_message_util.h>
#include <poll.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <future>
#include <memory>
#include <mutex>
#include <system_error>
#include <vector>

#include "server/base/error.h"
#include "throng/v1/translator.pb.h"

namespace throng::model {
namespace {

namespace protobuf = google::protobuf;

constexpr const char* kFlag = "--shader-compiler";
constexpr rlim_t kMostMemory = 1 << 30;
constexpr std::int64_t kLongestMessage = 16 << 20;
// A child that is kept saves the next model 0.1 s, and leaves when it has had no work for this
// long.
constexpr unsigned kLongestIdleSeconds = 600;
constexpr std::size_t kMostKept = 2;

// Both block, and return false if the other end has gone.
bool Send(int socket, const protobuf::Message& message) {
  return protobuf::util::SerializeDelimitedToFileDescriptor(message, socket);
}

// The two ends take turns, so the stream's buffer never holds a part of the next message.
bool Receive(int socket, protobuf::Message& message) {
  protobuf::io::FileInputStream stream(socket);
  protobuf::io::LimitingInputStream limited(&stream, kLongestMessage);
  return protobuf::util::ParseDelimitedFromZeroCopyStream(&message, &limited, nullptr);
}

class Child {
 public:
  Child() {
    std::array ends = {-1, -1};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) Refuse(errno);
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    // It keeps none of the server's streams open, so nobody who reads those waits for it.
    posix_spawn_file_actions_adddup2(&files, ends[1], STDIN_FILENO);
    for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
      posix_spawn_file_actions_addopen(&files, stream, "/dev/null", O_WRONLY, 0);
    }
    std::string name = "throng-compiler";
    std::string flag = kFlag;
    const std::array<char*, 3> arguments = {name.data(), flag.data(), nullptr};
    const int error =
        posix_spawn(&id_, "/proc/self/exe", &files, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&files);
    close(ends[1]);
    socket_ = ends[0];
    if (error == 0) return;
    close(socket_);
    Refuse(error);
  }

  ~Child() {
    close(socket_);
    Kill();
    waitpid(id_, nullptr, 0);
  }

  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  // An idle child says nothing, so any news is that it has left.
  bool alive() const {
    pollfd news{socket_, POLLIN, 0};
    return poll(&news, 1, 0) == 0;
  }

  // Returns nothing if the child dies first. Give it a thread of its own, for it blocks SIGPIPE.
  std::optional<Translated> Ask(const v1::TranslateRequest& request) const {
    sigset_t broken_pipe;
    sigemptyset(&broken_pipe);
    sigaddset(&broken_pipe, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &broken_pipe, nullptr);
    v1::TranslateResponse response;
    if (!Send(socket_, request) || !Receive(socket_, response)) return std::nullopt;
    return Translated{{response.spirv().begin(), response.spirv().end()}, response.errors()};
  }

  void Kill() const { kill(id_, SIGKILL); }

 private:
  [[noreturn]] static void Refuse(int error) {
    throw Error(Error::Code::kPrecondition, "the server cannot start its shader compiler: {}",
                std::generic_category().message(error));
  }

  pid_t id_ = -1;
  int socket_ = -1;
};

class IdleChildren {
 public:
  std::unique_ptr<Child> Take() {
    const std::scoped_lock lock(mutex_);
    std::erase_if(children_, [](const auto& child) { return !child->alive(); });
    if (children_.empty()) return std::make_unique<Child>();
    std::unique_ptr<Child> child = std::move(children_.back());
    children_.pop_back();
    return child;
  }

  void Keep(std::unique_ptr<Child> child) {
    const std::scoped_lock lock(mutex_);
    if (children_.size() < kMostKept) children_.push_back(std::move(child));
  }

 private:
  std::mutex mutex_;
  std::vector<std::unique_ptr<Child>> children_;
};

// Such as the server's connections. glibc has closefrom only from 2.34.
void CloseInheritedFiles() {
  std::vector<int> open;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd")) {
    open.push_back(std::stoi(entry.path().filename()));
  }
  for (const int file : open) {
    if (file > STDERR_FILENO) close(file);
  }
}

void Confine() {
  CloseInheritedFiles();
  // On top of what is mapped already, which under a sanitizer is terabytes.
  rlim_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  const rlim_t bytes = pages * sysconf(_SC_PAGESIZE) + kMostMemory;
  const rlimit memory{bytes, bytes};
  const rlimit none{0, 0};
  setrlimit(RLIMIT_AS, &memory);
  setrlimit(RLIMIT_CORE, &none);
  // If memory runs out all the same, this process is the one to go.
  std::ofstream("/proc/self/oom_score_adj") << 1000;
  // Ctrl-C in the server's terminal is for the server, which then closes the socket.
  std::signal(SIGINT, SIG_IGN);
}

v1::TranslateRequest RequestFor(const Translation& translation, Clock::time_point deadline) {
  v1::TranslateRequest request;
  request.set_file(translation.file);
  request.mutable_macros()->insert(translation.macros.begin(), translation.macros.end());
  request.mutable_generated()->insert(translation.generated.begin(), translation.generated.end());
  request.mutable_folder()->insert(translation.folder.begin(), translation.folder.end());
  request.set_guarded(translation.guarded);
  request.set_timeout_seconds(2 + static_cast<int>(Seconds(deadline - Clock::now()).count()));
  return request;
}

// Returns false once the server has gone. An alarm that rings ends the process.
bool AnswerOne() {
  alarm(kLongestIdleSeconds);
  v1::TranslateRequest request;
  if (!Receive(STDIN_FILENO, request)) return false;
  alarm(request.timeout_seconds());
  const Translated translated =
      Translate({.file = request.file(),
                 .macros = {request.macros().begin(), request.macros().end()},
                 .generated = {request.generated().begin(), request.generated().end()},
                 .folder = {request.folder().begin(), request.folder().end()},
                 .guarded = request.guarded()});
  v1::TranslateResponse response;
  response.mutable_spirv()->Add(translated.spirv.begin(), translated.spirv.end());
  response.set_errors(translated.errors);
  return Send(STDIN_FILENO, response);
}

}  // namespace

std::optional<Translated> TranslateInChild(const Translation& translation,
                                           Clock::time_point deadline) {
  static IdleChildren idle;
  std::unique_ptr<Child> child = idle.Take();
  auto answer =
      std::async(std::launch::async, &Child::Ask, child.get(), RequestFor(translation, deadline));
  if (answer.wait_until(deadline) == std::future_status::timeout) {
    // This ends the thread's wait, which the future's destructor in turn waits for.
    child->Kill();
    return std::nullopt;
  }
  if (std::optional<Translated> translated = answer.get()) {
    idle.Keep(std::move(child));
    return translated;
  }
  return Translated{.errors =
                        "it made the compiler crash or run out of memory; look for macros, "
                        "arrays or expressions of enormous size"};
}

void WorkIfTranslator(int argc, char** argv) {
  if (argc != 2 || std::string_view(argv[1]) != kFlag) return;
  Confine();
  try {
    while (AnswerOne()) continue;
  } catch (const std::exception&) {
    std::_Exit(EXIT_FAILURE);
  }
  std::_Exit(EXIT_SUCCESS);
}

}  // namespace throng::model
