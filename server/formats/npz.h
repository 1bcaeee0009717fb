#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace throng::formats {

bool IsZip(std::string_view bytes);

// The .npy file in an .npz, or nothing if there are several. Throws Error as NpzAsCsv does.
std::optional<std::string> OnlyArrayOfNpz(std::string_view bytes, const std::string& file_name,
                                          std::uint64_t most_bytes);

// Turns a NumPy .npz of flat arrays into CSV text, with a column for each under its name. Throws
// Error for any other zip file, or if the arrays fail CheckUnpackedSize, or the text `most_bytes`.
std::string NpzAsCsv(std::string_view bytes, const std::string& file_name,
                     std::uint64_t most_bytes);

}  // namespace throng::formats
