#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

// Text in a PNG file's iTXt chunks. Neither function decodes the picture.
namespace throng::formats {

bool IsPng(std::string_view bytes);

void AddPngText(std::string& png, std::string_view keyword, std::string_view text);

// Throws Error if the chunk is damaged, or unpacks to more than `most_bytes`.
std::optional<std::string> FindPngText(std::string_view png, std::string_view keyword,
                                       std::size_t most_bytes, std::string_view file_name);

}  // namespace throng::formats
