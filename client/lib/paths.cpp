#include "client/lib/paths.h"

#include <algorithm>
#include <bit>
#include <cctype>
#include <cstddef>
#include <string_view>
#include <system_error>

namespace throng::client {
namespace {

// The length of the character that the text starts with, or 0 if that is not valid UTF-8.
std::size_t CharacterLength(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  const auto length = static_cast<std::size_t>(std::countl_one(lead));
  if (length == 0) return 1;
  if (length == 1 || length > 4 || length > text.size()) return 0;
  char32_t code = lead & (0x7FU >> length);
  for (const char next : text.substr(1, length - 1)) {
    if ((next & 0xC0) != 0x80) return 0;
    code = code << 6 | (next & 0x3FU);
  }
  const std::size_t shortest = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
  const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
  return length == shortest && !surrogate && code <= 0x10FFFF ? length : 0;
}

}  // namespace

std::string ExtensionOf(const std::filesystem::path& path) {
  std::string extension = path.extension().string();
  std::ranges::transform(extension, extension.begin(),
                         [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
  return extension;
}

// Links in the folders are resolved, because ".." in a relative path would not lead back over them.
std::string AbsolutePath(const std::filesystem::path& path) {
  namespace fs = std::filesystem;
  const fs::path absolute = fs::absolute(path.empty() ? "." : path);
  std::error_code error;
  const fs::path resolved =
      fs::is_directory(absolute, error)
          ? fs::canonical(absolute, error)
          : fs::canonical(absolute.parent_path(), error) / absolute.filename();
  return ValidUtf8((error ? absolute : resolved).generic_string());
}

std::string ValidUtf8(std::string text) {
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t length = CharacterLength(std::string_view(text).substr(at));
    if (length == 0) text[at] = '?';
    at += std::max<std::size_t>(length, 1);
  }
  return text;
}

}  // namespace throng::client
