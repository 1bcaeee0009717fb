#pragma once

#include "client/cli/commands.h"
#include "client/lib/remote.h"

namespace throng::cli {

using client::Named;
using client::Remote;
using client::Stub;

// The server that the user named, or else the one at the default address.
inline Remote Connect(const Context& context) {
  return {client::Endpoint{.address = context.server.value_or(client::kDefaultAddress)},
          context.stop};
}

// The server that the user named, or else a private one. For commands that leave nothing behind.
inline Remote ConnectOrStart(const Context& context) {
  if (context.server) return Connect(context);
  return {std::nullopt, context.stop};
}

}  // namespace throng::cli
