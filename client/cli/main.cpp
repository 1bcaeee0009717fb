#include <cstdio>
#include <cstdlib>
#include <exception>
#include <stop_token>

#include "client/cli/command_line.h"
#include "client/cli/text_output.h"
#include "client/lib/channel.h"
#include "client/lib/connection.h"
#include "client/lib/files/input_error.h"
#include "client/lib/os/signals.h"
#include "client/lib/os/terminal.h"

namespace throng::cli {
namespace {

constexpr int kFailure = 1;
constexpr int kBadInput = 2;

int Fail(int status, const char* reason) {
  std::fprintf(stderr, "throng: %s\n", Printable(reason).c_str());
  return status;
}

// An interruption requests a stop, so that the command unwinds and keeps its work.
std::stop_token StopOnSignal() {
  std::stop_source source;
  client::os::OnInterruption([source]() mutable { source.request_stop(); },
                             [] { std::_Exit(Fail(kFailure, "interrupted")); });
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
  client::os::PrepareStandardStreams();
  client::SilenceGrpcLog();
  const std::stop_token stop = StopOnSignal();
  client::os::SurviveFileSizeLimit();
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
