#include "server/compiler/translator_process.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <memory>
#include <mutex>
#include <system_error>

#include "server/base/error.h"

namespace throng::model {
namespace {

constexpr const char* kFlag = "--shader-compiler";
constexpr rlim_t kMostMemory = 1 << 30;
constexpr std::uint32_t kLongestText = 16 << 20;
// A child that is kept saves the next model 0.1 s, and leaves when it has had no work for this
// long.
constexpr Seconds kLongestIdle{600};
constexpr std::size_t kMostKept = 2;

// The other end has gone, or the deadline has passed.
struct Hangup : std::exception {};

// Texts over a socket, each behind its length.
class Channel {
 public:
  Channel(int socket, Clock::time_point deadline) : socket_(socket), deadline_(deadline) {}

  void Send(std::string_view text) const {
    const auto length = static_cast<std::uint32_t>(text.size());
    std::string bytes(reinterpret_cast<const char*>(&length), sizeof length);
    bytes += text;
    for (std::string_view rest = bytes; !rest.empty();) {
      Await(POLLOUT);
      rest.remove_prefix(
          Moved(send(socket_, rest.data(), rest.size(), MSG_NOSIGNAL | MSG_DONTWAIT)));
    }
  }

  std::string Receive() const {
    std::uint32_t length = 0;
    std::memcpy(&length, ReceiveBytes(sizeof length).data(), sizeof length);
    if (length > kLongestText) throw Hangup();
    return ReceiveBytes(length);
  }

  template <typename Map>
  void SendMap(const Map& map) const {
    for (const auto& [key, value] : map) {
      Send(key);
      Send(value);
    }
    Send("");
  }

  template <typename Map>
  void ReceiveMap(Map& map) const {
    for (std::string key = Receive(); !key.empty(); key = Receive()) map[key] = Receive();
  }

 private:
  std::string ReceiveBytes(std::size_t count) const {
    std::string bytes(count, '\0');
    for (std::size_t got = 0; got < count;) {
      Await(POLLIN);
      got += Moved(recv(socket_, &bytes[got], count - got, MSG_DONTWAIT));
    }
    return bytes;
  }

  void Await(decltype(pollfd::events) event) const {
    constexpr double kLongestWait = 1000;
    const double milliseconds = 1000 * Seconds(deadline_ - Clock::now()).count();
    if (milliseconds <= 0) throw Hangup();
    pollfd wish{socket_, event, 0};
    poll(&wish, 1, 1 + static_cast<int>(std::min(milliseconds, kLongestWait)));
  }

  static std::size_t Moved(ssize_t result) {
    if (result > 0) return result;
    if (result < 0 && (errno == EAGAIN || errno == EINTR)) return 0;
    throw Hangup();
  }

  int socket_;
  Clock::time_point deadline_;
};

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
    posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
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
    kill(id_, SIGKILL);
    waitpid(id_, nullptr, 0);
  }

  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  // An idle child says nothing, so any news is that it has left.
  bool alive() const {
    pollfd news{socket_, POLLIN, 0};
    return poll(&news, 1, 0) == 0;
  }

  Translated Ask(const Translation& translation, Clock::time_point deadline) const {
    const Channel channel(socket_, deadline);
    channel.Send(std::to_string(2 + static_cast<int>(Seconds(deadline - Clock::now()).count())));
    channel.Send(translation.file);
    channel.Send(translation.guarded ? "guarded" : "");
    channel.SendMap(translation.macros);
    channel.SendMap(translation.generated);
    channel.SendMap(translation.folder);

    const std::string code = channel.Receive();
    Translated translated{std::vector<std::uint32_t>(code.size() / 4), channel.Receive()};
    code.copy(reinterpret_cast<char*>(translated.spirv.data()), 4 * translated.spirv.size());
    return translated;
  }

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

void Confine() {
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

void AnswerOne() {
  const Channel channel(STDIN_FILENO, After(Clock::now(), kLongestIdle));
  // The alarm ends a compiler that loops after the server has died.
  alarm(std::stoi(channel.Receive()));
  Translation translation{.file = channel.Receive()};
  translation.guarded = !channel.Receive().empty();
  channel.ReceiveMap(translation.macros);
  channel.ReceiveMap(translation.generated);
  channel.ReceiveMap(translation.folder);
  const Translated translated = Translate(translation);

  const Channel answer(STDIN_FILENO, After(Clock::now(), kLongestIdle));
  answer.Send(
      {reinterpret_cast<const char*>(translated.spirv.data()), 4 * translated.spirv.size()});
  answer.Send(translated.errors);
  alarm(0);
}

}  // namespace

std::optional<Translated> TranslateInChild(const Translation& translation,
                                           Clock::time_point deadline) {
  static IdleChildren idle;
  std::unique_ptr<Child> child = idle.Take();
  try {
    Translated translated = child->Ask(translation, deadline);
    idle.Keep(std::move(child));
    return translated;
  } catch (const Hangup&) {
    if (Clock::now() >= deadline) return std::nullopt;
    return Translated{.errors =
                          "it made the compiler crash or run out of memory; look for macros, "
                          "arrays or expressions of enormous size"};
  }
}

void WorkIfTranslator(int argc, char** argv) {
  if (argc != 2 || std::string_view(argv[1]) != kFlag) return;
  Confine();
  try {
    while (true) AnswerOne();
  } catch (const std::exception&) {
    std::_Exit(EXIT_SUCCESS);
  }
}

}  // namespace throng::model
