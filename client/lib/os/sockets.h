#pragma once

// For sockets that a library has opened. Each takes the system's number for one.

#include <cstdint>

namespace throng::client::os {

// A child process that had it would hold it open.
void KeepFromChildren(std::uintptr_t socket);
// Lets it have a port whose last listener has only just ended, but never one that is in use.
void AllowPromptRebinding(std::uintptr_t socket);

}  // namespace throng::client::os
