#pragma once

#include <filesystem>
#include <vector>

#include "server/ops/settings.h"
#include "server/rpc/server_options.h"

namespace throng::ops {

// With the credentials folder's files in the place of those that are unset. Throws Error.
AccessSettings WithFolderFiles(AccessSettings access);

// Reads one token a line, each optionally followed by `view`. A word that starts with # starts a
// comment. Warns of weak secrets. Throws an Error that gives the line's number, and never its text.
std::vector<rpc::Token> ReadTokens(const std::filesystem::path& path);

// The server's options, with the certificate and the tokens read from their files. Throws Error if
// one is unusable, or if the server would be open to the network without leave.
rpc::ServerOptions SecuredOptions(const Settings& settings);

}  // namespace throng::ops
