#pragma once

#include <optional>

#include "client/viewer/logic/destination.h"
#include "client/viewer/logic/opening.h"

namespace throng::viewer {

// What the command line and the environment ask for.
struct Arguments {
  Destination destination;
  Opening opening;
  // Whether to ask for a server, instead of connecting to one.
  bool ask = false;
};

// Returns nothing once it has printed the help or the version. Throws client::InputError. The
// options that also hold for later connections are put into their environment variables.
std::optional<Arguments> ParseArguments(int argc, char** argv);

}  // namespace throng::viewer
