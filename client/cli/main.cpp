#include <grpc/support/log.h>

#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <stop_token>
#include <thread>

#include "client/cli/command_line.h"
#include "client/cli/text.h"
#include "client/lib/connection.h"
#include "client/lib/input_error.h"

namespace throng::cli {
namespace {

constexpr int kFailure = 1;
constexpr int kBadInput = 2;

int Fail(int status, const char* reason) {
  std::fprintf(stderr, "throng: %s\n", Printable(reason).c_str());
  return status;
}

// The first SIGINT or SIGTERM requests a stop, so that the command unwinds and cleans up. A later
// one ends the process. Call this before any other thread starts, for all to inherit its mask.
std::stop_token StopOnSignal() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::stop_source source;
  std::thread([signals, source]() mutable {
    int signal = 0;
    sigwait(&signals, &signal);
    source.request_stop();
    // timeout(1) signals the process and then its group, which must not count as insisting.
    std::this_thread::sleep_for(std::chrono::seconds(1));
    const timespec no_wait{};
    while (sigtimedwait(&signals, nullptr, &no_wait) > 0) continue;
    sigwait(&signals, &signal);
    std::_Exit(Fail(kFailure, "interrupted"));
  }).detach();
  return source.get_token();
}

int ExitStatusFor(grpc::StatusCode code) {
  switch (code) {
    case grpc::StatusCode::INVALID_ARGUMENT:
    case grpc::StatusCode::OUT_OF_RANGE:
    case grpc::StatusCode::NOT_FOUND:
    case grpc::StatusCode::ALREADY_EXISTS:
    case grpc::StatusCode::RESOURCE_EXHAUSTED:
      return kBadInput;
    default:
      return kFailure;
  }
}

int Main(int argc, const char* const* argv) {
  const std::stop_token stop = StopOnSignal();
  // A file that reaches its size limit is then reported like a full disk, and its draft removed.
  std::signal(SIGXFSZ, SIG_IGN);
  // Every failure is reported in one line of ours, unless the user asks for gRPC's own log.
  if (std::getenv("GRPC_VERBOSITY") == nullptr) gpr_set_log_function([](gpr_log_func_args*) {});
  try {
    Execute(argc, argv, stop);
    return 0;
  } catch (const client::InputError& error) {
    return Fail(kBadInput, error.what());
  } catch (const client::CallError& error) {
    if (stop.stop_requested()) return Fail(kFailure, "interrupted");
    return Fail(ExitStatusFor(error.code()), error.what());
  } catch (const std::exception& error) {
    return Fail(kFailure, error.what());
  }
}

}  // namespace
}  // namespace throng::cli

int main(int argc, char** argv) { return throng::cli::Main(argc, argv); }
