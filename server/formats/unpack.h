#pragma once

#include <cstdint>
#include <string>

namespace throng::formats {

// Returns what a gzip file holds, a NumPy .npz as CSV text, and other files as they are. The
// content decides, not the name. Throws Error for a damaged file, for another kind of archive or
// binary table, and with kTooLarge past the limits of CheckUnpackedSize.
std::string Unpack(std::string bytes, const std::string& file_name, std::uint64_t most_bytes);

// The same, but a NumPy array by itself, or alone in an .npz, is returned as an .npy file.
std::string UnpackKeepingArray(std::string bytes, const std::string& file_name,
                               std::uint64_t most_bytes);

}  // namespace throng::formats
