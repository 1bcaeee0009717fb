#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "server/formats/csv_number.h"
#include "server/formats/csv_scanner.h"

namespace throng::formats {

// The header and the rows of a table as people really save it; docs/inputs.md lists the forms.
class CsvSheet {
 public:
  using Row = CsvScanner;

  // The header is the row that has the most of the `known` names, or else the one that stands
  // above numbers. The text must outlive the sheet. Throws Error if there is no header.
  CsvSheet(std::string_view text, std::string file_name, const std::vector<std::string>& known);

  const std::string& file_name() const { return file_name_; }
  // On one line each. A column of row names has an empty one.
  const std::vector<std::string>& headers() const { return headers_; }
  std::size_t header_line() const { return header_.line(); }
  // Whether the first column is what R and pandas put before each row.
  bool has_row_names() const;

  // Throws Error at a row that is too long, and if there are none.
  void ForEachRow(const std::function<void(const Row&)>& visit) const;
  bool HoldsNumbers(std::size_t column) const;
  // The mark that these columns' numbers use.
  DecimalMark FindDecimalMark(const std::vector<std::size_t>& columns) const;
  // Sorting a sheet can move its header down, and the rows above must not pass for a title.
  void RefuseRowsAboveHeader(const std::vector<std::size_t>& columns) const;

 private:
  bool NextRow(CsvScanner& scanner) const;
  void SkipUnits();
  bool RowsHaveNames() const;

  std::string_view text_;
  std::string file_name_;
  CsvScanner header_;
  // Stands on the last row that belongs to the header.
  CsvScanner above_rows_;
  std::vector<std::string> headers_;
};

}  // namespace throng::formats
