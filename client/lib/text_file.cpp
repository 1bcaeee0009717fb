#include "client/lib/text_file.h"

#include <fmt/core.h>
#include <iconv.h>

#include <array>
#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <memory>
#include <string_view>
#include <system_error>
#include <utility>

#include "client/lib/input_error.h"

namespace throng::client {
namespace {

constexpr std::string_view kUtf8Mark = "\xEF\xBB\xBF";
constexpr char kDosEndOfFile = '\x1A';

[[noreturn]] void RefuseAsBinary(const std::string& path) {
  throw InputError(
      fmt::format("{} is not a text file in UTF-8 or UTF-16; if it is a spreadsheet or an archive, "
                  "export or unpack it first",
                  path));
}

std::string ReadBytes(const std::string& path) {
  const auto close = [](std::FILE* file) { std::fclose(file); };
  const std::unique_ptr<std::FILE, decltype(close)> file(
      std::fopen(path == "-" ? "/dev/stdin" : path.c_str(), "rb"));
  std::string bytes;
  std::array<char, 1 << 16> block{};
  while (file && std::feof(file.get()) == 0 && std::ferror(file.get()) == 0) {
    bytes.append(block.data(), std::fread(block.data(), 1, block.size(), file.get()));
    // No text starts like this, and a device such as /dev/zero never ends.
    if (bytes.starts_with(std::string_view("\0\0", 2))) RefuseAsBinary(path);
  }
  if (!file || std::ferror(file.get()) != 0) {
    throw InputError(fmt::format("cannot read {}: {}", path, std::strerror(errno)));
  }
  return bytes;
}

// Returns iconv's name for the encoding, or null if it is not UTF-16. Without a byte order mark,
// UTF-16 shows in the zero half of its first character.
const char* DetectUtf16(std::string_view bytes) {
  if (bytes.size() < 2) return nullptr;
  if (bytes.starts_with("\xFF\xFE") || bytes[1] == '\0') return "UTF-16LE";
  if (bytes.starts_with("\xFE\xFF") || bytes[0] == '\0') return "UTF-16BE";
  return nullptr;
}

// Returns whether all of the text was valid.
bool ConvertToUtf8(const char* encoding, std::string& text) {
  // Two bytes of UTF-16 become at most three of UTF-8.
  std::string converted(text.size() / 2 * 3, '\0');
  char* in = text.data();
  char* out = converted.data();
  std::size_t in_left = text.size();
  std::size_t out_left = converted.size();
  iconv_t converter = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<std::intptr_t>(converter) == -1) {
    throw std::system_error(errno, std::generic_category(), "cannot convert from UTF-16");
  }
  iconv(converter, &in, &in_left, &out, &out_left);
  iconv_close(converter);
  converted.resize(converted.size() - out_left);
  text = std::move(converted);
  return in_left == 0;
}

}  // namespace

std::string ReadTextFile(const std::string& path) {
  std::string text = ReadBytes(path);
  const char* utf16 = DetectUtf16(text);
  if (utf16 != nullptr && !ConvertToUtf8(utf16, text)) RefuseAsBinary(path);
  if (text.find('\0') != std::string::npos) RefuseAsBinary(path);
  while (text.starts_with(kUtf8Mark)) text.erase(0, kUtf8Mark.size());
  if (text.ends_with(kDosEndOfFile)) text.pop_back();
  return text;
}

}  // namespace throng::client
