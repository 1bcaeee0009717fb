#pragma once

// Finds the header of a table among titles and comments, and with it the delimiter.

#include <string>
#include <string_view>
#include <vector>

#include "server/tables/csv_scanner.h"

namespace throng::formats {

struct CsvHeader {
  explicit CsvHeader(const CsvScanner& names_row);

  // Moves a copy of `end` on to its next row of values. Returns false if there is none.
  bool NextRow(CsvScanner& scanner) const;

  CsvScanner row;
  // Stands on the row of units below it, if there is one, or else on the same row.
  CsvScanner end;
  // On one line each.
  std::vector<std::string> names;
};

bool IsComment(const CsvScanner& row);

// It is the row directly above the values that has the most of the `known` names. Throws Error if
// there is none.
CsvHeader FindHeader(std::string_view text, const std::string& file_name,
                     const std::vector<std::string>& known);

}  // namespace throng::formats
