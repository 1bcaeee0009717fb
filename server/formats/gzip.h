#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace throng::formats {

bool IsGzip(std::string_view bytes);

// The contents of all its members, joined. Throws Error if it is damaged, or as soon as the part
// read so far fails CheckUnpackedSize, before any memory is taken for it.
std::string Gunzip(std::string_view bytes, const std::string& file_name, std::uint64_t most_bytes);

}  // namespace throng::formats
