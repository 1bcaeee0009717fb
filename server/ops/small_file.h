#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace throng::ops {

// Reads a file of at most 1 MiB, or a pipe. Throws an Error that calls it `what`.
std::string ReadSmallFile(const std::filesystem::path& path, std::string_view what);

// The same through DecodeText.
std::string ReadSmallText(const std::filesystem::path& path, std::string_view what);

}  // namespace throng::ops
