#include "client/lib/os/environment.h"

#include <cstdlib>

namespace throng::client::os {

std::filesystem::path HomeFolder() {
  const wchar_t* const home = _wgetenv(L"USERPROFILE");
  return home != nullptr ? home : L"";
}

bool HasDisplay() { return true; }

void SetDefaultVariable(const char* name, const char* value) {
  if (std::getenv(name) == nullptr) _putenv_s(name, value);
}

}  // namespace throng::client::os
