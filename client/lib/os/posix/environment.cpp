#include "client/lib/os/environment.h"

#include <algorithm>
#include <array>
#include <cstdlib>

namespace throng::client::os {

std::filesystem::path HomeFolder() {
  const char* const home = std::getenv("HOME");
  return home != nullptr ? home : "";
}

bool HasDisplay() {
#ifdef __APPLE__
  return true;
#else
  return std::ranges::any_of(std::array{"DISPLAY", "WAYLAND_DISPLAY"}, [](const char* variable) {
    const char* const value = std::getenv(variable);
    return value != nullptr && *value != '\0';
  });
#endif
}

void SetDefaultVariable(const char* name, const char* value) {
  setenv(name, value, /*overwrite=*/0);
}

}  // namespace throng::client::os
