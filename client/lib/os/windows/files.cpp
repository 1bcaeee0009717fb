#include "client/lib/os/files.h"

#include <fcntl.h>
#include <io.h>
#include <windows.h>

#include <cerrno>
#include <chrono>
#include <cstdint>
#include <cstring>
#include <thread>

#include "client/lib/os/windows/handle.h"

namespace throng::client::os {
namespace {

// A virus scanner or an indexer holds a file for a moment after it has been written.
constexpr int kRenameAttempts = 100;
constexpr std::chrono::milliseconds kRenamePause(20);

int ErrnoFor(const std::error_code& error) {
  if (error.value() == ERROR_SHARING_VIOLATION) return EBUSY;
  const std::error_condition condition = error.default_error_condition();
  return condition.category() == std::generic_category() ? condition.value() : EIO;
}

// Unlike fopen, it lets others move the file, as an editor must to save it.
Handle OpenHandle(const std::filesystem::path& path, DWORD access, DWORD disposition) {
  const HANDLE handle =
      CreateFileW(path.c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                  nullptr, disposition, FILE_ATTRIBUTE_NORMAL, nullptr);
  if (handle != INVALID_HANDLE_VALUE) return Handle(handle);
  const std::error_code error = LastError();
  std::error_code ignored;
  errno = is_directory(path, ignored) ? EISDIR : ErrnoFor(error);
  return nullptr;
}

File AsStream(Handle handle, bool reads) {
  if (!handle) return nullptr;
  const int descriptor =
      _open_osfhandle(reinterpret_cast<std::intptr_t>(handle.get()),
                      _O_BINARY | _O_NOINHERIT | (reads ? _O_RDONLY : _O_WRONLY));
  if (descriptor < 0) return nullptr;
  static_cast<void>(handle.release());
  File file(_fdopen(descriptor, reads ? "rb" : "wb"));
  if (!file) _close(descriptor);
  return file;
}

// The path as the system reads it, in which NUL, for one, is \\.\NUL. No file is touched.
std::wstring FullPath(const std::filesystem::path& path) {
  if (path.native().starts_with(LR"(\??\)")) return LR"(\\?\)" + path.native().substr(4);
  std::wstring full(GetFullPathNameW(path.c_str(), 0, nullptr, nullptr), L'\0');
  full.resize(
      GetFullPathNameW(path.c_str(), static_cast<DWORD>(full.size()), full.data(), nullptr));
  return full;
}

}  // namespace

File Open(const std::filesystem::path& path, Mode mode) {
  const bool reads = mode == Mode::kRead;
  // A pipe or a device cannot be made or emptied.
  const DWORD disposition = mode == Mode::kCreate                      ? CREATE_NEW
                            : mode == Mode::kWrite && !IsSpecial(path) ? CREATE_ALWAYS
                                                                       : OPEN_EXISTING;
  return AsStream(OpenHandle(path, reads ? GENERIC_READ : GENERIC_WRITE, disposition), reads);
}

File Duplicate(std::FILE* standard) {
  const auto original = reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(standard)));
  HANDLE copy = nullptr;
  if (!DuplicateHandle(GetCurrentProcess(), original, GetCurrentProcess(), &copy, 0,
                       /*bInheritHandle=*/FALSE, DUPLICATE_SAME_ACCESS)) {
    errno = EBADF;
    return nullptr;
  }
  return AsStream(Handle(copy), standard == stdin);
}

// To replace a file is to delete it, which most programs forbid while they have it open.
bool IsWritable(const std::filesystem::path& path) {
  return OpenHandle(path, GENERIC_WRITE | DELETE, OPEN_EXISTING) != nullptr;
}

bool Sync(std::FILE* file) { return _commit(_fileno(file)) == 0; }

std::string DescribeError(int error) {
  return error == EBUSY ? "Another program has it open" : std::strerror(error);
}

std::error_code Rename(const std::filesystem::path& from, const std::filesystem::path& to) {
  for (int attempt = 1; !MoveFileExW(from.c_str(), to.c_str(), MOVEFILE_REPLACE_EXISTING);
       ++attempt) {
    const std::error_code error = LastError();
    const bool held =
        error.value() == ERROR_SHARING_VIOLATION || error.value() == ERROR_ACCESS_DENIED;
    if (!held || attempt == kRenameAttempts) return error;
    std::this_thread::sleep_for(kRenamePause);
  }
  return {};
}

bool IsSpecial(const std::filesystem::path& path) {
  const std::wstring full = FullPath(path);
  const bool on_a_drive = full.size() > 6 && full[5] == L':';
  return full.starts_with(LR"(\\.\)") ||
         (full.starts_with(LR"(\\?\)") && !on_a_drive && !full.starts_with(LR"(\\?\UNC\)"));
}

// Windows gives an account no folder but the one in "Users".
bool IsAllotted(const std::filesystem::path& /*folder*/) { return false; }

std::string HostOf(const std::filesystem::path& path) {
  std::wstring full = FullPath(path);
  if (full.starts_with(LR"(\\?\UNC\)")) full.erase(2, 6);
  if (!full.starts_with(LR"(\\)")) return "";
  full = full.substr(2, full.find(L'\\', 2) - 2);
  if (full == L"?" || full == L".") return "";
  CharLowerW(full.data());
  return std::filesystem::path(full).string();
}

}  // namespace throng::client::os
