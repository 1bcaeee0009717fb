// After its signature, a PNG file is a row of chunks, each with a length, a tag, a payload and a
// checksum. Its numbers are big-endian.
#include "client/cli/png_facts.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <string_view>

#include "client/lib/files/input_file.h"
#include "client/lib/files/paths.h"

namespace throng::cli {
namespace {

constexpr std::streamoff kChecksumBytes = 4;

// Zeros stand in for what lies beyond the end.
std::string ReadBytes(std::istream& file, std::size_t count) {
  std::string bytes(count, '\0');
  file.read(bytes.data(), std::ssize(bytes));
  return bytes;
}

std::uint32_t ReadBigEndian(std::istream& file, std::size_t bytes = 4) {
  std::uint32_t value = 0;
  for (const char byte : ReadBytes(file, bytes)) {
    value = value << 8 | static_cast<unsigned char>(byte);
  }
  return value;
}

// Looks among the chunks that come before the pixels, of which Throng writes only a few.
std::optional<double> FindDpi(std::istream& file) {
  constexpr int kMostChunks = 100;
  constexpr double kMetresPerInch = 0.0254;
  for (int chunk = 0; chunk < kMostChunks; ++chunk) {
    const std::uint32_t length = ReadBigEndian(file);
    const std::string tag = ReadBytes(file, 4);
    if (tag == "IDAT") break;
    if (tag == "pHYs") {
      const double dpi = ReadBigEndian(file) * kMetresPerInch;
      file.ignore(4);
      const bool in_metres = ReadBigEndian(file, 1) == 1;
      return in_metres ? std::optional(std::clamp(dpi, kLeastDpi, kMostDpi)) : std::nullopt;
    }
    file.seekg(length + kChecksumBytes, std::ios::cur);
  }
  return std::nullopt;
}

}  // namespace

std::optional<PngFacts> ReadPngFacts(const std::string& path) {
  using namespace std::string_view_literals;
  // The signature, and the length and tag of the first chunk.
  constexpr std::string_view kStart = "\x89PNG\r\n\x1A\n\0\0\0\rIHDR"sv;
  constexpr std::uint32_t kHasAlpha = 4;
  if (client::ExtensionOf(path) != ".png" || !client::IsLasting(path)) return std::nullopt;
  std::ifstream file(std::filesystem::path(path), std::ios::binary);
  if (ReadBytes(file, kStart.size()) != kStart) return std::nullopt;
  PngFacts facts;
  facts.size.width = ReadBigEndian(file);
  facts.size.height = ReadBigEndian(file);
  facts.bits = ReadBigEndian(file, 1) == 16 ? 16 : 8;
  facts.transparent = (ReadBigEndian(file, 1) & kHasAlpha) != 0;
  // The methods of compression, filtering and interlacing.
  file.ignore(3 + kChecksumBytes);
  facts.dpi = FindDpi(file);
  return facts.size.IsValid() ? std::optional(facts) : std::nullopt;
}

}  // namespace throng::cli
