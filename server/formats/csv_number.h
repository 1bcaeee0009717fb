#pragma once

// Numbers as programs, spreadsheets and people write them: with a decimal point or comma, and
// perhaps with thousands grouped. A cell speaks for itself unless it looks like "1,234" or "1.234",
// and then the file's decimal mark decides.

#include <cstdint>
#include <string_view>

namespace throng::formats {

enum class DecimalMark : char { kUnknown = 0, kPoint = '.', kComma = ',' };

// The decimal mark that a cell proves its file to use, if it proves any.
DecimalMark ProvenDecimalMark(std::string_view cell);

// Both throw Error with the reason, which quotes the cell.
float ParseFloatCell(std::string_view cell, DecimalMark file_mark);
std::uint32_t ParseIntegerCell(std::string_view cell, DecimalMark file_mark);

}  // namespace throng::formats
