#include "server/ops/serve.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <future>
#include <optional>
#include <thread>

#include "server/base/error.h"
#include "server/base/log.h"
#include "server/ops/access_files.h"
#include "server/ops/access_renewal.h"
#include "server/ops/health.h"
#include "server/ops/http.h"
#include "server/ops/metrics.h"

namespace throng::ops {
namespace {

constexpr auto kWatchdogPeriod = std::chrono::milliseconds(200);
constexpr const char* kHealthPath = "/healthz";

// The client that started a private server holds the other end of standard input, and the kernel
// closes that however the client dies. A job's end signals all of its processes, and the client
// then still needs the server, to keep its work.
void LastAsLongAsInput() {
  std::signal(SIGTERM, SIG_IGN);
  std::signal(SIGHUP, SIG_IGN);
  std::thread([] {
    char byte = 0;
    for (ssize_t got = 1; got > 0 || (got < 0 && errno == EINTR);)
      got = read(STDIN_FILENO, &byte, 1);
    kill(getpid(), SIGINT);
  }).detach();
}

HttpServer::Routes MonitoringPages(const gpu::Device& device, const Health& health) {
  const auto health_page = [&health] {
    const Health::State state = health.state;
    return Page{state == Health::State::kOk ? 200 : 503, fmt::format("{}\n", NameOf(state))};
  };
  const auto metrics_page = [&device, &health] {
    return Page{200, MetricsPage(device, health), "text/plain; version=0.0.4; charset=utf-8"};
  };
  return {{kHealthPath, health_page}, {"/metrics", metrics_page}};
}

void LogDevice(const gpu::DeviceInfo& device) {
  log::Write(log::Level::kInfo, "opened the device",
             {{"version", THRONG_VERSION}, {"device", device.name}, {"driver", device.driver}});
  if (device.software) {
    log::Warning(
        "this is a software device, not a GPU, so simulations will be slow; "
        "`throng-server doctor` says why");
  }
}

void Announce(const rpc::Server& server, const rpc::ServerOptions& options,
              const std::optional<HttpServer>& http) {
  log::Write(log::Level::kInfo, "serving",
             {{"address", server.address()},
              {"tls", options.tls_certificate.empty() ? "off" : "on"},
              {"tokens", std::to_string(options.tokens.size())},
              {"http", http ? http->address().text() : "off"}});
  fmt::print("listening on {}\n", server.address());
  std::fflush(stdout);
}

}  // namespace

void Serve(const Settings& settings) {
  AccessRenewal renewal(settings.access);
  const rpc::ServerOptions options = SecuredOptions(settings);
  std::signal(SIGPIPE, SIG_IGN);
  std::promise<void> termination;
  Workers signals(1);
  signals.OnTermination([&] { termination.set_value(); });
  if (settings.is_private) LastAsLongAsInput();

  const gpu::Device device(settings.device);
  // The pages come first, so that probes get an answer during a long recovery.
  Health health;
  std::optional<HttpServer> http;
  if (settings.http_listen) http.emplace(*settings.http_listen, MonitoringPages(device, health));

  rpc::Server server(device, options);
  Watchdog watchdog(server, health, settings.stall_timeout);
  LogDevice(device.info());
  Announce(server, options, http);

  const std::future<void> terminated = termination.get_future();
  while (terminated.wait_for(kWatchdogPeriod) == std::future_status::timeout) {
    watchdog.Check();
    renewal.Check(server);
  }
  health.state = Health::State::kStopping;
  log::Info("shutting down");
  if (!server.Stop()) {
    throw Error(Error::Code::kPrecondition,
                "not every simulation could be saved in {}; what it held before is still there",
                options.data_dir.string());
  }
}

bool AskHealth(const Settings& settings) {
  if (!settings.http_listen) throw Invalid("health needs the server's --http-listen address");
  const Page page = GetPage(*settings.http_listen, kHealthPath);
  fmt::print("{}", page.body);
  return page.status == 200;
}

}  // namespace throng::ops
