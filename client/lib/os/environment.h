#pragma once

#include <filesystem>

namespace throng::client::os {

// The user's own folder, or an empty path if that is unknown.
std::filesystem::path HomeFolder();
// Whether a window could be opened.
bool HasDisplay();
// Sets an environment variable, unless it is set. Call this before any other thread starts.
void SetDefaultVariable(const char* name, const char* value);

}  // namespace throng::client::os
