#pragma once

#include "server/ops/settings.h"

namespace throng::ops {

// Runs the server until SIGTERM or SIGINT. Throws Error if it cannot start, or if its last save
// fails.
void Serve(const Settings& settings);

// Asks the server with these settings for its health, prints the answer, and returns whether it is
// well. It lets a container check itself without an HTTP client.
bool AskHealth(const Settings& settings);

}  // namespace throng::ops
