#pragma once

#include "client/cli/commands.h"
#include "client/lib/remote.h"
#include "client/lib/source.h"

namespace throng::cli {

using client::Named;
using client::Remote;
using client::Stub;

// The server that the user named, or else the one at the default address.
Remote Connect(const Context& context);
// The server that the user named, or else a private one. For commands that leave nothing behind.
Remote ConnectOrStart(const Context& context);

// For a simulation that is not to outlive this process by more than the lease.
client::Placement TemporaryPlacement(const Remote& remote,
                                     double lease_seconds = kDefaultLeaseSeconds);

}  // namespace throng::cli
