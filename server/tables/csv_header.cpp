#include "server/tables/csv_header.h"

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include "server/base/name_lookup.h"
#include "server/base/printable.h"
#include "server/tables/column_names.h"
#include "server/tables/csv_number.h"

namespace throng::formats {
namespace {

// The earlier wins among equals. The semicolon comes first so that a lone column may hold decimal
// commas, and the blank last because it also splits the words of a title.
constexpr std::string_view kDelimiters = ";,\t| ";

bool HasNumber(const CsvScanner& row) { return std::ranges::any_of(row.cells(), StartsLikeNumber); }

// A row that may be the header, and what speaks for it.
struct Candidate {
  Candidate(const CsvScanner& row, const std::set<std::string>& known) : header(row) {
    names = std::ranges::count_if(header.names, [&](const std::string& name) {
      return known.contains(KeyOf(name)) || known.contains(SplitUnit(name).name);
    });
    CsvScanner below = header.end;
    if (!header.NextRow(below) || !HasNumber(below)) return;
    const bool comment = row.Cell(0).starts_with('#');
    const std::size_t values = below.cells().size();
    // Rows may have names of their own.
    fits = values == width() || (values == width() + 1 && !comment);
    // Rows may lack their last cells, but prose has to fit exactly to be taken for a header.
    heads_values = fits || (!comment && row.delimiter() != ' ');
  }

  std::size_t width() const { return header.names.size(); }

  CsvHeader header;
  std::ptrdiff_t names = 0;
  bool fits = false;
  bool heads_values = false;
};

// Whether the row with known names is only a title to one that has none.
bool IsTitleTo(const Candidate& named, const Candidate& unnamed) {
  const CsvScanner& row = named.header.row;
  if (named.heads_values || unnamed.width() == 1 || unnamed.header.row.line() < row.line())
    return false;
  // Otherwise it is a header with a row such as "NA,NA" below it.
  return IsComment(row) || row.delimiter() == ' ' || named.width() != unnamed.width();
}

}  // namespace

CsvHeader::CsvHeader(const CsvScanner& names_row) : row(names_row), end(names_row) {
  // Between blanks, NumPy's "# x y" and "x (mm) y (mm)" have more cells than columns.
  const bool blanks = row.delimiter() == ' ';
  for (std::size_t index = blanks && row.Cell(0) == "#" ? 1 : 0; index < row.cells().size();
       ++index) {
    const std::string name = Printable(row.Text(index));
    if (blanks && !names.empty() && IsBracketed(name)) {
      names.back() += " " + name;
    } else {
      names.push_back(name);
    }
  }
  // TrackMate has two more rows of names before its units, and as many columns in each.
  constexpr int kMostRows = 3;
  const auto is_unit = [](std::string_view cell) {
    return cell.empty() || cell == "-" || IsUnit(cell);
  };
  CsvScanner ahead = row;
  for (int count = 0; count < kMostRows && ahead.Next() && !HasNumber(ahead); ++count) {
    if (std::ranges::all_of(ahead.cells(), is_unit) && std::ranges::any_of(ahead.cells(), IsUnit))
      end = ahead;
    if (ahead.cells().size() != row.cells().size()) break;
  }
}

CsvHeader::CsvHeader(const CsvScanner& above, std::size_t width)
    : row(above), end(above), in_file(false) {
  for (std::size_t number = 1; number <= width; ++number) names.push_back(std::to_string(number));
}

// Skips comments, and the repeated header of files that were joined. But values may well equal a
// header that is all numbers.
bool CsvHeader::NextRow(CsvScanner& scanner) const {
  while (scanner.Next()) {
    const auto& cells = scanner.cells();
    const bool repeats = (cells == row.cells() || cells == end.cells()) &&
                         !std::ranges::all_of(cells, StartsLikeNumber);
    if (!IsComment(scanner) && !repeats) return true;
  }
  return false;
}

// A spreadsheet's "#N/A" or "#REF!" is a bad value, not a comment. Backticks are the fence of a
// table that was copied from Markdown.
bool IsComment(const CsvScanner& row) {
  const std::string_view cell = row.Cell(0);
  return cell == "#" || cell.starts_with("# ") || cell.starts_with("```");
}

CsvHeader FindHeader(std::string_view text, const std::string& file_name,
                     const std::vector<std::string>& known) {
  if (WithoutBlanks(text).empty()) throw Invalid("{} is empty", file_name);
  std::set<std::string> keys;
  for (const std::string& name : known) keys.insert(KeyOf(name));
  const std::string_view head = text.substr(0, kMostTitleBytes);

  std::optional<Candidate> named;
  std::optional<Candidate> unnamed;
  const auto rank = [](const Candidate& it) { return std::pair(it.heads_values, it.names); };
  for (const char delimiter : kDelimiters) {
    CsvScanner row(head, delimiter);
    for (int count = 0; count <= kMostTitleRows && row.Next(); ++count) {
      Candidate candidate(row, keys);
      if (candidate.names > 0) {
        if (!named || rank(candidate) > rank(*named)) named = std::move(candidate);
      } else if (candidate.fits && !HasNumber(row) &&
                 (!unnamed || candidate.width() > unnamed->width())) {
        unnamed = std::move(candidate);
      }
    }
  }
  if (!named || (unnamed && IsTitleTo(*named, *unnamed))) named = unnamed;
  if (!named) {
    throw Invalid("{} has no header; it needs a first row that names some of: {}", file_name,
                  Listed(known));
  }
  const CsvScanner& found = named->header.row;
  CsvScanner row(text, found.delimiter());
  while (row.line() < found.line() && row.Next()) continue;
  if (row.cells().size() > CsvScanner::kMostCells) {
    throw Error(Error::Code::kTooLarge, "{} has over {} columns", file_name,
                CsvScanner::kMostCells);
  }
  return CsvHeader(row);
}

}  // namespace throng::formats
