#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "server/tables/csv_header.h"
#include "server/tables/csv_number.h"
#include "server/tables/csv_scanner.h"

namespace throng::formats {

// The header and the rows of a table as people really save it; docs/inputs.md lists the forms.
class CsvSheet {
 public:
  using Row = CsvScanner;

  // The `known` names help to find the header. The text must outlive the sheet. Throws Error.
  CsvSheet(std::string_view text, const std::string& file_name,
           const std::vector<std::string>& known);
  CsvSheet(std::string_view text, std::string file_name, CsvHeader header);

  const CsvHeader& header() const { return header_; }
  const std::string& file_name() const { return file_name_; }
  // On one line each. A column of row names has an empty one.
  const std::vector<std::string>& headers() const { return headers_; }
  std::size_t header_line() const { return header_.row.line(); }
  // The key of the unit in a column's header, or in the row below that. Empty if there is none.
  std::string UnitOf(std::size_t column) const;
  // Whether the first column is what R and pandas put before each row.
  bool has_row_names() const;

  // It has no cells if there are no rows.
  Row FirstRow() const;
  // Throws Error at a row that is too long, and if there are none.
  void ForEachRow(const std::function<void(const Row&)>& visit) const;
  bool HoldsNumbers(std::size_t column) const { return StartsLikeNumber(FirstRow().Cell(column)); }
  // The mark that these columns' numbers use.
  DecimalMark FindDecimalMark(const std::vector<std::size_t>& columns) const;
  // Sorting a sheet can move its header down, and the rows above must not pass for a title.
  void RefuseRowsAboveHeader(const std::vector<std::size_t>& columns) const;

 private:
  bool RowsHaveNames() const;

  std::string_view text_;
  std::string file_name_;
  CsvHeader header_;
  std::vector<std::string> headers_;
};

}  // namespace throng::formats
