#pragma once

// What the standard library cannot do with files. A function that fails sets errno.

#include <cstdio>
#include <filesystem>
#include <memory>

namespace throng::client::os {

struct FileCloser {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, FileCloser>;

// Takes the modes of fopen. Child processes do not inherit the file. Null on failure.
File Open(const std::filesystem::path& path, const char* mode);
// A stream of its own on standard input or output.
File Duplicate(std::FILE* standard, const char* mode);
bool IsWritable(const std::filesystem::path& path);
// Whether the system gave this folder to an account: it is not root's, but lies in one that is.
bool IsAllotted(const std::filesystem::path& folder);
// Waits until a flushed file is on its disk.
bool Sync(std::FILE* file);

}  // namespace throng::client::os
