#include "client/lib/os/signals.h"

#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <thread>
#include <utility>

namespace throng::client::os {
namespace {

using Clock = std::chrono::steady_clock;

// timeout(1) signals the process and then its group, which must not count as insisting.
constexpr std::chrono::seconds kEchoTime(1);

bool IsIgnored(int signal) {
  struct sigaction action{};
  return sigaction(signal, nullptr, &action) == 0 && action.sa_handler == SIG_IGN;
}

bool IsCutOff(int stream, short direction) {
  pollfd state = {.fd = stream, .events = direction};
  return poll(&state, 1, /*timeout=*/0) == 1 && (state.revents & (POLLHUP | POLLERR)) != 0;
}

bool AreOneFile(int stream, int other_stream) {
  struct stat one{};
  struct stat other{};
  return fstat(stream, &one) == 0 && fstat(other_stream, &other) == 0 &&
         one.st_dev == other.st_dev && one.st_ino == other.st_ino;
}

}  // namespace

void OnInterruption(std::function<void()> stop, std::function<void()> abandon) {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  // Unless the program runs under nohup.
  if (!IsIgnored(SIGHUP)) sigaddset(&signals, SIGHUP);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::thread([signals, stop = std::move(stop), abandon = std::move(abandon)] {
    int signal = 0;
    sigwait(&signals, &signal);
    const Clock::time_point first = Clock::now();
    stop();
    do {
      sigwait(&signals, &signal);
    } while (signal == SIGHUP || Clock::now() < first + kEchoTime);
    abandon();
  }).detach();
}

bool HasCallerHungUp() {
  // After `2>&1 | head -1`, one reader's leaving cuts both outputs off.
  return !IsIgnored(SIGHUP) && IsCutOff(STDIN_FILENO, POLLIN) && IsCutOff(STDOUT_FILENO, POLLOUT) &&
         IsCutOff(STDERR_FILENO, POLLOUT) && !AreOneFile(STDOUT_FILENO, STDERR_FILENO);
}

void SurviveFileSizeLimit() { std::signal(SIGXFSZ, SIG_IGN); }

void SurviveBrokenPipes() { std::signal(SIGPIPE, SIG_IGN); }

}  // namespace throng::client::os
