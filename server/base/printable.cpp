#include "server/base/printable.h"

#include <boost/algorithm/string/replace.hpp>
#include <boost/locale/utf.hpp>
#include <utility>

namespace throng {
namespace {

namespace utf = boost::locale::utf;

bool IsBreak(utf::code_point c) { return (c >= '\t' && c <= '\r') || c == 0x2028 || c == 0x2029; }

bool IsControl(utf::code_point c) {
  const bool sets_direction = (c >= 0x202A && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
  return c < ' ' || (c >= 0x7F && c <= 0x9F) || sets_direction;
}

}  // namespace

std::string Printable(std::string_view text) {
  std::string printable;
  while (!text.empty()) {
    auto end = text.begin();
    const utf::code_point c = utf::utf_traits<char>::decode(end, text.end());
    const bool valid = utf::is_valid_codepoint(c);
    const std::size_t length = valid ? end - text.begin() : 1;
    if (IsBreak(c)) {
      printable += ' ';
    } else if (!valid || IsControl(c)) {
      printable += '?';
    } else {
      printable += text.substr(0, length);
    }
    text.remove_prefix(length);
  }
  return printable;
}

// XML has no way to hold the last two characters.
std::string XmlText(std::string_view text) {
  std::string escaped = Printable(text);
  for (const auto& [from, to] : {std::pair("&", "&amp;"),
                                 {"<", "&lt;"},
                                 {">", "&gt;"},
                                 {"\"", "&quot;"},
                                 {"\uFFFE", "?"},
                                 {"\uFFFF", "?"}}) {
    boost::replace_all(escaped, from, to);
  }
  return escaped;
}

}  // namespace throng
