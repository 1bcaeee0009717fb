#pragma once

#include <optional>

#include "client/cli/commands.h"
#include "client/lib/calls/reconnector.h"
#include "client/lib/calls/simulation_source.h"
#include "client/lib/remote.h"

namespace throng::cli {

using client::Named;
using client::Remote;
using client::Stub;

// The server that the user named, or else the one at the default address.
client::Endpoint EndpointOf(const Context& context);
Remote Connect(const Context& context);
// The server that the user named, or else a private one. For commands that leave nothing behind.
Remote ConnectOrStart(const Context& context);

// For a simulation that is not to run on without this process. With the user's `lease_seconds` it
// is then deleted. Otherwise it is paused and kept, for the process may only be asleep.
client::Placement TemporaryPlacement(const Remote& remote,
                                     std::optional<double> lease_seconds = {});

// Waits for a lost link for as long as that makes sense.
client::Reconnector ReconnectorFor(const Remote& remote, client::ScopedSimulation& simulation);

}  // namespace throng::cli
