#include "client/lib/files/text_decoding.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <boost/locale/encoding_utf.hpp>
#include <string_view>

#include "client/lib/files/input_error.h"

namespace throng::client {
namespace {

namespace conv = boost::locale::conv;

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

[[noreturn]] void RefuseAsText(const std::string& file_name) {
  throw InputError(
      fmt::format("{}: this is not a text file in UTF-8; save it as UTF-8", file_name));
}

}  // namespace

std::string DecodeText(const std::string& bytes, const std::string& file_name) {
  // Zeros are valid UTF-8, so binary data or UTF-16 without a mark could pass for it.
  if (bytes.find('\0') != std::string::npos) RefuseAsText(file_name);
  std::string text;
  try {
    text = conv::utf_to_utf<char>(bytes, conv::stop);
  } catch (const conv::conversion_error&) {
    RefuseAsText(file_name);
  }
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  boost::replace_all(text, "\r\n", "\n");
  std::ranges::replace(text, '\r', '\n');
  return text;
}

}  // namespace throng::client
