#pragma once

#include <string>

namespace throng::client {

// For the few files that a client reads itself; all others go to the server as bytes. Returns the
// text with no byte order mark, and with \n at the end of each line. Throws InputError unless the
// file is UTF-8.
std::string DecodeText(const std::string& bytes, const std::string& file_name);

}  // namespace throng::client
