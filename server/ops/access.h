#pragma once

#include "server/ops/settings.h"
#include "server/rpc/server.h"

namespace throng::ops {

// The server's options, with the certificate and the tokens read from their files. Throws Error if
// one is unusable, or if the server would be open to the network without leave.
rpc::ServerOptions SecuredOptions(const Settings& settings);

}  // namespace throng::ops
