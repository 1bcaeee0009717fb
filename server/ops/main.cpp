#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <exception>

#include "server/base/error.h"
#include "server/base/log.h"
#include "server/base/printable.h"
#include "server/compiler/translator_process.h"
#include "server/ops/command_line.h"

int main(int argc, char** argv) {
  using namespace throng;
  model::WorkIfTranslator(argc, argv);
  // A write past a file size limit then fails like one to a full disk, and does not end the
  // process.
  std::signal(SIGXFSZ, SIG_IGN);
  // gRPC's own log would break our formats, and takes a screenful to report a busy port.
  setenv("GRPC_VERBOSITY", "NONE", /*overwrite=*/0);
  constexpr int kBadUsage = 2;
  try {
    return ops::Run(argc, argv);
  } catch (const std::exception& failure) {
    if (log::format() == log::Format::kJson) {
      log::Write(log::Level::kError, failure.what());
    } else {
      std::fprintf(stderr, "throng-server: %s\n", Printable(failure.what()).c_str());
    }
    const auto* error = dynamic_cast<const Error*>(&failure);
    return error && error->code() == Error::Code::kInvalid ? kBadUsage : EXIT_FAILURE;
  }
}
