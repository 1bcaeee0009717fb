#include "server/formats/csv_sheet.h"

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include "server/base/names.h"
#include "server/base/printable.h"
#include "server/formats/column_names.h"

namespace throng::formats {
namespace {

// How far down a header is looked for.
constexpr int kMostTitleRows = 100;
// The semicolon comes first so that a lone column may hold decimal commas.
constexpr std::string_view kDelimiters = ";,\t|";
// Tried last, because blanks would also split the words of a title.
constexpr std::string_view kBlanks = " ";

// A spreadsheet's "#N/A" or "#REF!" is a bad value, not a comment. Backticks are the fence of a
// table that was copied from Markdown.
bool IsComment(std::string_view cell) {
  return cell == "#" || cell.starts_with("# ") || cell.starts_with("```");
}

bool HasNumber(const CsvScanner& row) { return std::ranges::any_of(row.cells(), StartsLikeNumber); }

// Between blanks, NumPy's "# x y" and "x (mm) y (mm)" have more cells than columns.
std::vector<std::string> HeadersOf(const CsvScanner& row) {
  std::vector<std::string> headers;
  for (std::size_t index = 0; index < row.cells().size(); ++index) {
    const std::string header = Printable(row.Text(index));
    const bool blanks = row.delimiter() == ' ';
    if (blanks && index == 0 && header == "#") continue;
    if (blanks && !headers.empty() && IsBracketed(header)) {
      headers.back() += " " + header;
    } else {
      headers.push_back(header);
    }
  }
  return headers;
}

struct Candidate {
  std::optional<CsvScanner> row;
  std::ptrdiff_t names = 0;
};

// The row that has the most known names, with the delimiter that makes it so. Among equals the
// earlier delimiter and row win.
Candidate FindByNames(std::string_view text, std::string_view delimiters,
                      const std::set<std::string>& known) {
  Candidate best;
  for (const char delimiter : delimiters) {
    CsvScanner scanner(text, delimiter);
    for (int row = 0; row <= kMostTitleRows && scanner.Next(); ++row) {
      const auto names = std::ranges::count_if(HeadersOf(scanner), [&](const std::string& header) {
        return known.contains(KeyOf(header)) || known.contains(SplitUnit(header).name);
      });
      if (names > best.names) best = {scanner, names};
    }
  }
  return best;
}

// The first row of several words that has as many values below it, or a row name too.
std::optional<CsvScanner> FindByShape(std::string_view text, std::string_view delimiters) {
  for (const char delimiter : delimiters) {
    CsvScanner scanner(text, delimiter);
    for (int row = 0; row <= kMostTitleRows && scanner.Next(); ++row) {
      CsvScanner below = scanner;
      if (HasNumber(scanner) || !below.Next() || !HasNumber(below)) continue;
      const std::size_t width = HeadersOf(scanner).size();
      const std::size_t values = below.cells().size();
      if (width > 1 && (values == width || values == width + 1)) return scanner;
    }
  }
  return std::nullopt;
}

CsvScanner FindHeader(std::string_view text, const std::string& file_name,
                      const std::vector<std::string>& names) {
  if (Trim(text).empty()) throw Invalid("{} is empty", file_name);
  std::set<std::string> known;
  for (const std::string& name : names) known.insert(KeyOf(name));
  const Candidate delimited = FindByNames(text, kDelimiters, known);
  if (delimited.row && delimited.row->cells().size() > 1) return *delimited.row;
  const Candidate spaced = FindByNames(text, kBlanks, known);
  // A title, or a header such as "centre x", may well have "x" among its words.
  if (const auto shaped = FindByShape(text, kDelimiters);
      shaped && !delimited.row && (!spaced.row || spaced.row->line() <= shaped->line())) {
    return *shaped;
  }
  if (spaced.row && spaced.names > delimited.names) return *spaced.row;
  if (delimited.row) return *delimited.row;
  if (const auto shaped = FindByShape(text, kBlanks)) return *shaped;
  throw Invalid("{} has no header; it needs a first row that names some of: {}", file_name,
                Listed(names));
}

}  // namespace

CsvSheet::CsvSheet(std::string_view text, std::string file_name,
                   const std::vector<std::string>& known)
    : text_(text),
      file_name_(std::move(file_name)),
      header_(FindHeader(text_, file_name_, known)),
      above_rows_(header_),
      headers_(HeadersOf(header_)) {
  SkipUnits();
  if (RowsHaveNames()) headers_.emplace(headers_.begin());
}

// pandas reads a column without a name as "Unnamed: 0", and saves it so.
bool CsvSheet::has_row_names() const {
  return !headers_.empty() && (headers_[0].empty() || headers_[0].starts_with("Unnamed: "));
}

// A row such as "(mm),(mm)" ends the header. TrackMate has two more rows of names before it.
void CsvSheet::SkipUnits() {
  constexpr int kMostRows = 3;
  const auto is_unit = [](std::string_view cell) { return cell.empty() || IsBracketed(cell); };
  CsvScanner ahead = header_;
  for (int row = 0; row < kMostRows && ahead.Next() && !HasNumber(ahead); ++row) {
    if (std::ranges::all_of(ahead.cells(), is_unit)) above_rows_ = ahead;
  }
}

// R's write.table gives each row a name, and their column no header. A bare number could as well
// be a value whose header is missing, unless it is the row's own.
bool CsvSheet::RowsHaveNames() const {
  std::size_t count = 0;
  for (CsvScanner row = above_rows_; NextRow(row);) {
    const std::string_view first = row.cells().front();
    ++count;
    const bool is_name =
        row.IsQuoted(0) || !StartsLikeNumber(first) || first == std::to_string(count);
    if (row.cells().size() != headers_.size() + 1 || !is_name) return false;
  }
  return count > 0;
}

// Skips comments, and the repeated header of files that were joined.
bool CsvSheet::NextRow(CsvScanner& scanner) const {
  while (scanner.Next()) {
    const auto& cells = scanner.cells();
    if (!IsComment(cells.front()) && cells != header_.cells() && cells != above_rows_.cells()) {
      return true;
    }
  }
  return false;
}

void CsvSheet::ForEachRow(const std::function<void(const Row&)>& visit) const {
  bool any = false;
  for (CsvScanner row = above_rows_; NextRow(row); any = true) {
    if (row.cells().size() > headers_.size()) {
      throw Invalid("{}, line {}: {} values, but the header has {} columns{}", file_name_,
                    row.line(), row.cells().size(), headers_.size(),
                    row.delimiter() == ',' ? "; decimal commas need quotes or semicolons"
                                           : "; give each column a header");
    }
    visit(row);
  }
  if (!any) throw Invalid("{} has no rows below its header", file_name_);
}

bool CsvSheet::HoldsNumbers(std::size_t column) const {
  CsvScanner row = above_rows_;
  return NextRow(row) && StartsLikeNumber(row.Cell(column));
}

DecimalMark CsvSheet::FindDecimalMark(const std::vector<std::size_t>& columns) const {
  bool saw_comma = false;
  for (CsvScanner row = above_rows_; NextRow(row);) {
    for (const std::size_t column : columns) {
      const DecimalMark proven = ProvenDecimalMark(row.Cell(column));
      if (proven != DecimalMark::kUnknown) return proven;
      saw_comma = saw_comma || row.Cell(column).find(',') != std::string_view::npos;
    }
  }
  // Spreadsheets choose semicolons exactly where the comma is the decimal mark.
  return saw_comma && header_.delimiter() == ';' ? DecimalMark::kComma : DecimalMark::kUnknown;
}

void CsvSheet::RefuseRowsAboveHeader(const std::vector<std::size_t>& columns) const {
  if (columns.size() < 2) return;
  for (CsvScanner above(text_, header_.delimiter());
       above.Next() && above.line() < header_.line();) {
    const auto has_number = [&](std::size_t column) {
      return StartsLikeNumber(above.Cell(column));
    };
    if (!IsComment(above.cells().front()) && std::ranges::all_of(columns, has_number)) {
      throw Invalid("{}, line {}: a row of numbers above the header on line {}", file_name_,
                    above.line(), header_.line());
    }
  }
}

}  // namespace throng::formats
