#pragma once

#include <string>

// The one place where the server turns bytes into text.
namespace throng {

// Returns a file's text as PlainText does. Throws Error unless the file is UTF-8.
std::string DecodeText(std::string bytes, const std::string& file_name);

// The text with no byte order mark, and with every line ended by \n alone.
std::string PlainText(std::string text);

}  // namespace throng
