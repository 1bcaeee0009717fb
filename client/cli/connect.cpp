#include "client/cli/connect.h"

#include <fmt/format.h>

#include <chrono>
#include <optional>
#include <random>
#include <string>

#include "client/cli/terminal.h"
#include "client/lib/files/input_error.h"
#include "client/lib/os/terminal.h"

namespace throng::cli {
namespace {

using Seconds = client::Reconnector::Seconds;

constexpr client::Lease kDefaultLease = {.seconds = 30, .keeps = true};
// Someone at a terminal is told of the wait and can end it. A script must be able to go on.
constexpr Seconds kPatienceAtTerminal = std::chrono::hours(24);
constexpr Seconds kPatienceInScript{60};
// No link lies between, so it either answers or has ended.
constexpr Seconds kPatienceWithPrivateServer{2};

Seconds Patience(const Remote& remote, const client::Lease& lease) {
  if (remote.is_private()) return kPatienceWithPrivateServer;
  if (!lease.keeps) return Seconds(lease.seconds);
  return client::os::IsAtTerminal() ? kPatienceAtTerminal : kPatienceInScript;
}

}  // namespace

client::Endpoint EndpointOf(const Context& context) {
  const std::string address = context.server.value_or(client::kDefaultAddress);
  if (context.device) {
    throw client::InputError(fmt::format(
        "--device chooses the device of a private server, but this command calls the one at {}, "
        "which has its own; give --device to throng-server there",
        address));
  }
  return client::MakeEndpoint(address, context.access);
}

Remote Connect(const Context& context) { return {EndpointOf(context), context.stop}; }

Remote ConnectOrStart(const Context& context) {
  if (context.server) return Connect(context);
  return {std::nullopt, context.stop, context.device};
}

client::Placement TemporaryPlacement(const Remote& remote, std::optional<double> lease_seconds) {
  // The server reuses the names that it chooses. A client that wakes after its lease has run out
  // would then step and delete someone else's simulation.
  client::Placement placement = {.name = fmt::format("run-{:08x}", std::random_device()())};
  // A private server ends with this process anyway, and without a lease a run survives Ctrl-Z.
  if (remote.is_private()) return placement;
  placement.lease = lease_seconds ? client::Lease{.seconds = *lease_seconds} : kDefaultLease;
  return placement;
}

client::Reconnector ReconnectorFor(const Remote& remote, client::ScopedSimulation& simulation) {
  return {remote, simulation, Patience(remote, simulation.lease()), [](const std::string& cause) {
            Remark(cause + "; waiting for it to come back, or for Ctrl-C");
          }};
}

}  // namespace throng::cli
