#pragma once

// Numbers as programs, spreadsheets and people write them: with a decimal point or comma, and
// perhaps with thousands grouped. A cell speaks for itself unless it looks like "1,234" or "1.234",
// and then the file's decimal mark decides.

#include <cstdint>
#include <optional>
#include <string_view>

#include "throng/v1/model.pb.h"

namespace throng::formats {

enum class DecimalMark : char { kUnknown = 0, kPoint = '.', kComma = ',' };

// The decimal mark that a cell proves its file to use, if it proves any.
DecimalMark ProvenDecimalMark(std::string_view cell);

bool StartsLikeNumber(std::string_view cell);
// Nothing unless it is a finite number. "1,234" is taken as a whole one unless the mark is a comma.
std::optional<double> NumberInCell(std::string_view cell, DecimalMark file_mark);
// "true" or "false", as Python, R, spreadsheets and JSON write them.
std::optional<bool> TruthInCell(std::string_view cell);

// These throw Error with the reason, which quotes the cell.
double ParseDoubleCell(std::string_view cell, DecimalMark file_mark);
// The bits of a FLOAT, UINT, INT or BOOL.
std::uint32_t ParseScalarCell(std::string_view cell, v1::DataType scalar, DecimalMark file_mark);
std::uint32_t ScalarBits(double number, v1::DataType scalar);

}  // namespace throng::formats
