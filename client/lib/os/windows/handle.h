#pragma once

#include <windows.h>

#include <memory>
#include <system_error>

namespace throng::client::os {

struct HandleCloser {
  void operator()(HANDLE handle) const { CloseHandle(handle); }
};
using Handle = std::unique_ptr<void, HandleCloser>;

inline std::error_code LastError() {
  return {static_cast<int>(GetLastError()), std::system_category()};
}

// Takes the result of a system call. Throws std::system_error if that failed.
inline void RequireSuccess(bool succeeded) {
  if (!succeeded) throw std::system_error(LastError());
}

}  // namespace throng::client::os
