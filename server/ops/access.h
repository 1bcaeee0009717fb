#pragma once

#include <filesystem>
#include <vector>

#include "server/ops/settings.h"
#include "server/rpc/server.h"

namespace throng::ops {

// With the credentials folder's files in the place of those that are unset. Throws Error.
AccessSettings WithFolderFiles(AccessSettings access);

// Reads a token file, and warns of weak secrets. Throws Error.
std::vector<rpc::Token> ReadTokens(const std::filesystem::path& path);

// The server's options, with the certificate and the tokens read from their files. Throws Error if
// one is unusable, or if the server would be open to the network without leave.
rpc::ServerOptions SecuredOptions(const Settings& settings);

}  // namespace throng::ops
