#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace throng::client {

struct ZipEntry {
  std::string name;
  std::uint64_t size = 0;
  // Copies some of the bytes from an offset on, and returns how many. 0 is a failure.
  std::function<std::size_t(std::uint64_t offset, std::span<char> into)> read;
};

// Fills an existing file with an uncompressed archive, whose bytes depend only on the entries.
// Throws std::runtime_error with the bare reason.
void WriteZip(const std::filesystem::path& path, const std::vector<ZipEntry>& entries);

}  // namespace throng::client
