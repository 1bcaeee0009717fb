#include "client/cli/connect.h"

#include <fmt/core.h>

#include <optional>
#include <random>
#include <string>

#include "client/cli/text.h"

namespace throng::cli {

Remote Connect(const Context& context) {
  const std::string address = context.server.value_or(client::kDefaultAddress);
  return {client::MakeEndpoint(address, context.access, Warn), context.stop};
}

Remote ConnectOrStart(const Context& context) {
  if (context.server) return Connect(context);
  return {std::nullopt, context.stop};
}

client::Placement TemporaryPlacement(const Remote& remote, double lease_seconds) {
  // The server reuses the names that it chooses. A client that wakes after its lease has run out
  // would then step and delete someone else's simulation.
  // A private server ends with this process anyway, and without a lease a run survives Ctrl-Z.
  return {.name = fmt::format("run-{:08x}", std::random_device()()),
          .lease_seconds = remote.is_private() ? 0 : lease_seconds};
}

}  // namespace throng::cli
