#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

// The text chunks of a PNG file.
namespace throng::formats {

struct PngText {
  std::string keyword;
  // In UTF-8.
  std::string text;
};

bool IsPng(std::string_view bytes);

// Throws Error if the chunk is damaged, or unpacks to more than `most_bytes`. It unpacks nothing
// else, whereas libpng would unpack every text, and the pixels too if the text comes after them.
std::optional<std::string> FindPngText(std::string_view png, std::string_view keyword,
                                       std::size_t most_bytes, std::string_view file_name);

}  // namespace throng::formats
