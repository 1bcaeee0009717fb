#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace throng::ops {

// Reads a file of at most 1 MiB, or a pipe. Throws an Error that calls it `what`.
std::string ReadSmallFile(const std::filesystem::path& path, std::string_view what);

// A file's bytes as UTF-8, with no byte order mark, and with every line ended by \n alone.
std::string AsPlainText(std::string bytes, const std::filesystem::path& path);

inline std::string ReadSmallText(const std::filesystem::path& path, std::string_view what) {
  return AsPlainText(ReadSmallFile(path, what), path);
}

}  // namespace throng::ops
