#include "server/formats/text.h"

#include <iconv.h>

#include <cerrno>
#include <cstdint>
#include <string_view>
#include <system_error>
#include <utility>

#include "server/base/error.h"

namespace throng::formats {
namespace {

constexpr std::string_view kUtf8Mark = "\xEF\xBB\xBF";
constexpr char kDosEndOfFile = '\x1A';

[[noreturn]] void RefuseAsBinary(const std::string& file_name) {
  throw Invalid(
      "{} is not a text file in UTF-8 or UTF-16; if it is a spreadsheet or an archive, "
      "export or unpack it first",
      file_name);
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

std::string DecodeText(std::string bytes, const std::string& file_name) {
  std::string text = std::move(bytes);
  const char* utf16 = DetectUtf16(text);
  if (utf16 != nullptr && !ConvertToUtf8(utf16, text)) RefuseAsBinary(file_name);
  if (text.find('\0') != std::string::npos) RefuseAsBinary(file_name);
  while (text.starts_with(kUtf8Mark)) text.erase(0, kUtf8Mark.size());
  if (text.ends_with(kDosEndOfFile)) text.pop_back();
  return text;
}

}  // namespace throng::formats
