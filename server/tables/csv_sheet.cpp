#include "server/tables/csv_sheet.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "server/base/error.h"
#include "server/tables/column_names.h"

namespace throng::formats {

CsvSheet::CsvSheet(std::string_view text, const std::string& file_name,
                   const std::vector<std::string>& known)
    : CsvSheet(text, file_name, FindHeader(text, file_name, known)) {}

CsvSheet::CsvSheet(std::string_view text, std::string file_name, CsvHeader header)
    : text_(text),
      file_name_(std::move(file_name)),
      header_(std::move(header)),
      headers_(header_.names) {
  if (RowsHaveNames()) headers_.emplace(headers_.begin());
}

// pandas reads a column without a name as "Unnamed: 0", and saves it so.
bool CsvSheet::has_row_names() const {
  if (headers_.empty() || (!headers_[0].empty() && !headers_[0].starts_with("Unnamed: ")))
    return false;
  const auto number = NumberInCell(FirstRow().Cell(0), DecimalMark::kUnknown);
  return !number || *number == std::floor(*number);
}

std::string CsvSheet::UnitOf(std::size_t column) const {
  std::string unit = SplitUnit(headers_[column]).unit;
  const std::size_t row_names = headers_.size() - header_.names.size();
  if (!unit.empty() || header_.end.line() == header_.row.line() || column < row_names) return unit;
  const std::string_view cell = header_.end.Cell(column - row_names);
  if (!IsUnit(cell)) return unit;
  return KeyOf(IsBracketed(cell) ? WithoutBlanks(cell.substr(1, cell.size() - 2)) : cell);
}

// R's write.table gives each row a name, and their column no header. But a row is also one value
// too long if it has a decimal comma, a name with a blank, or a last column without a header.
bool CsvSheet::RowsHaveNames() const {
  const bool blanks = header_.row.delimiter() == ' ' || header_.row.delimiter() == '\t';
  if (header_.row.ends_empty() && header_.row.delimiter() != ' ') return false;
  std::size_t count = 0;
  for (CsvScanner row = header_.end; header_.NextRow(row);) {
    ++count;
    const bool is_name = StartsLikeNumber(row.Cell(0))
                             ? blanks && row.Cell(0) == std::to_string(count)
                             : StartsLikeNumber(row.Cell(1));
    if (row.cells().size() != headers_.size() + 1 || !(is_name || row.IsQuoted(0))) return false;
  }
  return count > 0;
}

CsvSheet::Row CsvSheet::FirstRow() const {
  CsvScanner row = header_.end;
  header_.NextRow(row);
  return row;
}

void CsvSheet::ForEachRow(const std::function<void(const Row&)>& visit) const {
  bool any = false;
  for (CsvScanner row = header_.end; header_.NextRow(row); any = true) {
    if (row.cells().size() > headers_.size()) {
      if (!header_.in_file) {
        throw Invalid("{}, line {}: {} values, but line {} has {}", file_name_, row.line(),
                      row.cells().size(), FirstRow().line(), headers_.size());
      }
      throw Invalid("{}, line {}: {} values, but the header has {} columns{}", file_name_,
                    row.line(), row.cells().size(), headers_.size(),
                    row.delimiter() == ',' ? "; decimal commas need quotes or semicolons"
                                           : "; give each column a header");
    }
    visit(row);
  }
  if (!any) throw Invalid("{} has no rows below its header", file_name_);
}

DecimalMark CsvSheet::FindDecimalMark(const std::vector<std::size_t>& columns) const {
  if (columns.empty()) return DecimalMark::kUnknown;
  bool saw_comma = false;
  for (CsvScanner row = header_.end; header_.NextRow(row);) {
    for (const std::size_t column : columns) {
      const DecimalMark proven = ProvenDecimalMark(row.Cell(column));
      if (proven != DecimalMark::kUnknown) return proven;
      saw_comma = saw_comma || row.Cell(column).find(',') != std::string_view::npos;
    }
  }
  // Spreadsheets choose semicolons exactly where the comma is the decimal mark.
  return saw_comma && header_.row.delimiter() == ';' ? DecimalMark::kComma : DecimalMark::kUnknown;
}

void CsvSheet::RefuseRowsAboveHeader(const std::vector<std::size_t>& columns) const {
  if (columns.size() < 2) return;
  for (CsvScanner above(text_, header_.row.delimiter());
       above.Next() && above.line() < header_.row.line();) {
    const auto has_number = [&](std::size_t column) {
      return StartsLikeNumber(above.Cell(column));
    };
    if (!IsComment(above) && std::ranges::all_of(columns, has_number)) {
      throw Invalid(
          "{}, line {}: a row of numbers above the header on line {}; move the header to the top, "
          "or delete what is above it",
          file_name_, above.line(), header_.row.line());
    }
  }
}

}  // namespace throng::formats
