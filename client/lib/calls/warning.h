#pragma once

#include <functional>
#include <string>

namespace throng::client {

// Is given one line for the user about something that is doubtful, but no reason to stop.
using Warn = std::function<void(const std::string&)>;

}  // namespace throng::client
