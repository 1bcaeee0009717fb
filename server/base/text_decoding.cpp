#include "server/base/text_decoding.h"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <boost/locale/encoding_utf.hpp>
#include <string_view>
#include <utility>

#include "server/base/error.h"

namespace throng {
namespace {

namespace conv = boost::locale::conv;

[[noreturn]] void RefuseAsText(const std::string& file_name) {
  throw Invalid(
      "{}: this is not a text file in UTF-8; save it as UTF-8, or if it is a spreadsheet or an "
      "archive, export or unpack it first",
      file_name);
}

}  // namespace

std::string DecodeText(std::string bytes, const std::string& file_name) {
  // Zeros are valid UTF-8, so binary data or UTF-16 without a mark could pass for it.
  if (bytes.find('\0') != std::string::npos) RefuseAsText(file_name);
  try {
    bytes = conv::utf_to_utf<char>(bytes, conv::stop);
  } catch (const conv::conversion_error&) {
    RefuseAsText(file_name);
  }
  return PlainText(std::move(bytes));
}

std::string PlainText(std::string text) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  boost::replace_all(text, "\r\n", "\n");
  std::ranges::replace(text, '\r', '\n');
  return text;
}

}  // namespace throng
