#pragma once

namespace throng::ops {

// Does what the arguments, the environment and the config file ask, and returns the exit status.
// Throws Error for bad usage, and for a server that cannot start.
int Run(int argc, char** argv);

}  // namespace throng::ops
