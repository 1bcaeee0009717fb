#pragma once

// Tells where the values begin in a table that need not have a header.

#include <string>
#include <string_view>
#include <vector>

#include "server/tables/csv_header.h"

namespace throng::formats {

// Whether the cell is a number, true or false, or what programs write for a missing number.
bool IsValue(std::string_view cell);

// Whether the row is 0, 1, 2 and so on, which is how pandas heads columns that have no names.
bool IsPandasHeader(const CsvScanner& row);

// The row of names above the first row of values, or else a header that is not in the file. A
// comment serves only if it has one of the `known` names. Throws Error if the text has no rows.
CsvHeader FindOptionalHeader(std::string_view text, const std::string& file_name,
                             const std::vector<std::string>& known);

}  // namespace throng::formats
