#pragma once

#include <filesystem>
#include <vector>

#include "server/rpc/server.h"

namespace throng::ops {

// Reads one token a line, each optionally followed by `view`. A word that starts with # starts a
// comment. Throws an Error that gives the line's number, and never any of its text.
std::vector<rpc::Token> ReadTokenFile(const std::filesystem::path& path);

}  // namespace throng::ops
