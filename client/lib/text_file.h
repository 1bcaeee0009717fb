#pragma once

#include <string>

namespace throng::client {

// Returns a file's text without a byte order mark, converted to UTF-8 if it is UTF-16. "-" is
// standard input. Throws InputError if the file cannot be read or is not text.
std::string ReadTextFile(const std::string& path);

}  // namespace throng::client
