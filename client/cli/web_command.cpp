#include <fmt/format.h>

#include <chrono>
#include <cstdio>
#include <optional>
#include <stop_token>
#include <string>
#include <thread>

#include "client/cli/commands.h"
#include "client/cli/connect.h"
#include "client/cli/json_output.h"
#include "client/cli/terminal.h"
#include "client/cli/text_output.h"
#include "client/gateway/gateway.h"
#include "client/gateway/upstream.h"
#include "client/lib/calls/periodic_task.h"
#include "client/lib/os/signals.h"

namespace throng::cli {
namespace {

constexpr std::chrono::milliseconds kTimeBetweenHangUpChecks(100);

// Unlike Warn, it does not mind if nobody reads standard error any more.
void WarnWhileServing(const std::string& line) {
  std::fprintf(stderr, "throng: warning: %s\n", Printable(line).c_str());
}

std::optional<client::Endpoint> EndpointToServe(Context context, const WebOptions& options) {
  if (options.server) context.server = options.server;
  return context.server ? std::optional(EndpointOf(context)) : std::nullopt;
}

}  // namespace

void Web(const Context& context, const WebOptions& options) {
  client::os::SurviveBrokenPipes();
  std::stop_source stop;
  const std::stop_callback on_interruption(context.stop, [&] { stop.request_stop(); });
  const std::jthread hang_up_watch =
      client::RepeatEvery(kTimeBetweenHangUpChecks, [&](const std::stop_token&) {
        if (client::os::HasCallerHungUp()) stop.request_stop();
      });

  const std::optional<client::Endpoint> endpoint = EndpointToServe(context, options);
  gateway::Gateway gateway(options.settings, WarnWhileServing);
  const gateway::Upstream upstream(endpoint, context.device, stop.get_token(), WarnWhileServing);
  if (context.json) {
    PrintJson({{"url", gateway.link()}, {"address", gateway.address()}});
  } else {
    Print(fmt::format("open {}\n", gateway.link()));
  }
  if (!gateway.link_has_token()) Remark("add #token= and your token to that link");
  gateway.Serve(upstream, stop.get_token());
}

}  // namespace throng::cli
