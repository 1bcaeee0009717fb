#include "client/lib/os/sockets.h"

namespace throng::client::os {

// A Process inherits only its standard streams.
void KeepFromChildren(std::uintptr_t /*socket*/) {}

// Windows allows that anyway, and its SO_REUSEADDR would share a port that is in use.
void AllowPromptRebinding(std::uintptr_t /*socket*/) {}

}  // namespace throng::client::os
