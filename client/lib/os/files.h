#pragma once

// What the standard library cannot do with files. Open, Duplicate, IsWritable and Sync set errno
// when they fail.

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <system_error>

namespace throng::client::os {

struct FileCloser {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, FileCloser>;

enum class Mode {
  kRead,
  // Makes the file, or empties it.
  kWrite,
  // Makes the file, and fails if it exists.
  kCreate,
  // Writes to a file that exists, and keeps its contents.
  kUpdate,
};

// Child processes do not inherit the file, and others may move or delete it. Null on failure.
File Open(const std::filesystem::path& path, Mode mode);
// A stream of its own on standard input or output, which carries bytes unchanged.
File Duplicate(std::FILE* standard);
// On Windows, a file that another program holds open is usually not.
bool IsWritable(const std::filesystem::path& path);
// Waits until a flushed file is on its disk.
bool Sync(std::FILE* file);
// Words for a value of errno.
std::string DescribeError(int error);

// Moves a file, in place of any that has the new name.
[[nodiscard]] std::error_code Rename(const std::filesystem::path& from,
                                     const std::filesystem::path& to);
// Whether it is a pipe or a device.
bool IsSpecial(const std::filesystem::path& path);
// Whether the system gave this folder to an account: it is not root's, but lies in one that is.
bool IsAllotted(const std::filesystem::path& folder);
// The machine that a path names, as Windows' \\HOST\SHARE does. Empty if it names none.
std::string HostOf(const std::filesystem::path& path);

}  // namespace throng::client::os
