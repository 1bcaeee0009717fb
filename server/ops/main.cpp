#include <fmt/core.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <future>
#include <thread>

#include "server/base/error.h"
#include "server/base/log.h"
#include "server/base/workers.h"
#include "server/gpu/device.h"
#include "server/rpc/server.h"

namespace throng {
namespace {

constexpr int kBadUsage = 2;

struct Options {
  std::string listen = "127.0.0.1:7464";
  gpu::DeviceOptions device;
  bool is_private = false;
};

// The client that started a private server holds the other end of standard input, and the kernel
// closes that however the client dies.
void TerminateWhenInputCloses() {
  std::thread([] {
    char byte = 0;
    for (ssize_t got = 1; got > 0 || (got < 0 && errno == EINTR);)
      got = read(STDIN_FILENO, &byte, 1);
    kill(getpid(), SIGTERM);
  }).detach();
}

void Serve(const Options& options) {
  std::signal(SIGPIPE, SIG_IGN);
  std::promise<void> terminated;
  Workers signals(1);
  signals.OnTermination([&] { terminated.set_value(); });
  if (options.is_private) {
    log::SetLeastLevel(log::Level::kError);
    TerminateWhenInputCloses();
  }

  const gpu::Device device(options.device);
  const rpc::Server server(device, {.address = options.listen});
  log::Info("Throng {} on {}, driver {}", THRONG_VERSION, device.info().name, device.info().driver);
  if (device.info().software) {
    log::Warning("this is a software device, not a GPU, so simulations will be slow");
  }
  fmt::print("listening on {}\n", server.address());
  std::fflush(stdout);

  terminated.get_future().wait();
  log::Info("shutting down");
}

int Run(int argc, char** argv) {
  Options options;
  CLI::App app("Runs swarm simulations on a GPU, and serves them over gRPC.", "throng-server");
  app.set_version_flag("--version", THRONG_VERSION);
  app.add_option("--listen", options.listen, "Address to serve on; port 0 picks a free one")
      ->type_name("HOST:PORT")
      ->capture_default_str();
  app.add_option("--device", options.device.choice, "Vulkan device; gpu refuses a software one")
      ->type_name("auto|gpu|cpu|INDEX|UUID")
      ->capture_default_str();
  app.add_flag("--private", options.is_private,
               "Serve one program: exit when standard input closes, and log only errors");
  app.add_flag("--validate", options.device.validate,
               "Run under Vulkan validation; any message makes the exit status 1")
      ->envname("THRONG_VALIDATE");
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    throw Invalid("{}; see --help", error.what());
  }
  Serve(options);
  return gpu::ValidationMessageCount() == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

}  // namespace
}  // namespace throng

int main(int argc, char** argv) {
  try {
    return throng::Run(argc, argv);
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "throng-server: %s\n", failure.what());
    const auto* error = dynamic_cast<const throng::Error*>(&failure);
    return error && error->code() == throng::Error::Code::kInvalid ? throng::kBadUsage
                                                                   : EXIT_FAILURE;
  }
}
