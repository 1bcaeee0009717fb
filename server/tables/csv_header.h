#pragma once

// Finds the header of a table among titles and comments, and with it the delimiter.

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "server/tables/csv_scanner.h"

namespace throng::formats {

// How far down a header is looked for.
inline constexpr int kMostTitleRows = 100;
// Looking ahead must not cost a pass over a large file.
inline constexpr std::size_t kMostTitleBytes = 1 << 20;

struct CsvHeader {
  explicit CsvHeader(const CsvScanner& names_row);
  // For a table without a header, whose columns are then called "1", "2" and so on. Its rows are
  // those that follow `above`.
  CsvHeader(const CsvScanner& above, std::size_t width);

  // Moves a copy of `end` on to its next row of values. Returns false if there is none.
  bool NextRow(CsvScanner& scanner) const;

  CsvScanner row;
  // Stands on the row of units below it, if there is one, or else on the same row.
  CsvScanner end;
  // On one line each.
  std::vector<std::string> names;
  bool in_file = true;
};

bool IsComment(const CsvScanner& row);

// It is the row directly above the values that has the most of the `known` names. Throws Error if
// there is none.
CsvHeader FindHeader(std::string_view text, const std::string& file_name,
                     const std::vector<std::string>& known);

}  // namespace throng::formats
