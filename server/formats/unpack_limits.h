#pragma once

#include <cstdint>
#include <string>

namespace throng::formats {

// Throws Error with kTooLarge if `unpacked` is past `most_bytes`, or past both 256 MiB and 100
// times `packed`. Without the second limit, a few megabytes could take all of a server's memory.
void CheckUnpackedSize(std::uint64_t unpacked, std::uint64_t packed, std::uint64_t most_bytes,
                       const std::string& file_name);

}  // namespace throng::formats
