#pragma once

#include <optional>

#include "client/lib/warning.h"
#include "client/viewer/link/types.h"

namespace throng::viewer {

// What the command line and the environment ask for.
struct Arguments {
  Destination destination;
  Opening opening;
  // Whether to ask for a server, instead of connecting to one.
  bool ask = false;
};

// Returns nothing once it has printed the help or the version. Throws client::InputError.
std::optional<Arguments> ParseArguments(int argc, char** argv, const client::Warn& warn);

}  // namespace throng::viewer
