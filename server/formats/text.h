#pragma once

#include <string>

namespace throng::formats {

// Returns a file's text without a byte order mark, converted to UTF-8 if it is UTF-16. Throws Error
// if it is not text.
std::string DecodeText(std::string bytes, const std::string& file_name);

}  // namespace throng::formats
