#include "server/tables/optional_header.h"

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <utility>

#include "server/base/error.h"
#include "server/base/strings.h"
#include "server/tables/column_names.h"
#include "server/tables/csv_number.h"

namespace throng::formats {
namespace {

using Cells = std::span<const std::string_view>;

// It splits no row.
constexpr char kNoDelimiter = '\n';

// Above the values, a comment needs no blank after its mark. "sep=" is a hint for Excel.
bool IsRemark(const CsvScanner& row) {
  const std::string_view cell = row.Cell(0);
  return IsComment(row) || cell.starts_with('%') || cell.starts_with("sep=") ||
         (cell.starts_with('#') && !IsValue(cell));
}

bool LooksLikeValues(const CsvScanner& row) {
  const auto is_real = [](std::string_view cell) { return ParseAs<double>(cell).has_value(); };
  // Neither "inf" nor a mistyped number may pass for the header of a lone column.
  return std::ranges::any_of(row.cells(), IsValue) || std::ranges::all_of(row.cells(), is_real) ||
         (row.cells().size() == 1 && StartsLikeNumber(row.Cell(0)));
}

// In how many of the first rows the delimiter finds values, and how many it splits.
std::pair<int, int> VotesFor(std::string_view text, char delimiter) {
  std::pair<int, int> votes;
  CsvScanner row(text.substr(0, kMostTitleBytes), delimiter);
  for (int count = 0; count < 2 * kMostTitleRows && row.Next(); ++count) {
    if (IsRemark(row)) continue;
    const bool splits = row.cells().size() > 1 || (row.ends_empty() && delimiter != ' ');
    const bool whole = delimiter == kNoDelimiter &&
                       (row.IsQuoted(0) || row.Cell(0).find_first_of(", ") == std::string::npos);
    if ((splits || whole) && std::ranges::any_of(row.cells(), IsValue)) ++votes.first;
    if (splits) ++votes.second;
  }
  return votes;
}

// Whether it is one name above numbers such as "1,5".
bool IsColumnWithCommas(std::string_view text) {
  CsvScanner row(text.substr(0, kMostTitleBytes), kNoDelimiter);
  if (!row.Next() || IsRemark(row) || LooksLikeValues(row)) return false;
  if (row.Cell(0).find_first_of(",;\t|") != std::string::npos) return false;
  int count = 0;
  for (; count < kMostTitleRows && row.Next(); ++count) {
    if (!IsValue(row.Cell(0)) || row.Cell(0).find(' ') != std::string::npos) return false;
  }
  return count > 0;
}

// The earlier wins among equals, since numbers may hold commas and blanks.
char FindDelimiter(std::string_view text) {
  if (IsColumnWithCommas(text)) return kNoDelimiter;
  constexpr std::array kChoices = {';', '\t', '|', ',', ' ', kNoDelimiter};
  std::array<std::pair<int, int>, kChoices.size()> votes;
  std::ranges::transform(kChoices, votes.begin(), [&](char it) { return VotesFor(text, it); });
  return kChoices[std::ranges::max_element(votes) - votes.begin()];
}

bool CountFromZero(Cells cells) {
  std::size_t count = 0;
  return std::ranges::all_of(cells, [&](auto cell) { return cell == std::to_string(count++); });
}

// Whether they are at least three whole numbers that rise in equal steps, as years do.
bool RiseEvenly(Cells cells) {
  std::vector<std::int64_t> numbers;
  for (const std::string_view cell : cells) {
    const auto number = ParseAs<std::int32_t>(cell);
    if (!number) return false;
    numbers.push_back(*number);
  }
  if (numbers.size() < 3 || numbers[1] <= numbers[0]) return false;
  const auto uneven = [&](auto a, auto b) { return b - a != numbers[1] - numbers[0]; };
  return std::ranges::adjacent_find(numbers, uneven) == numbers.end();
}

// Whether the numbers in this row name the columns.
bool HasNumbersAsNames(const CsvScanner& row) {
  CsvScanner below = row;
  if (!below.Next()) return false;
  const std::size_t last = below.cells().size() - 1;
  // R quotes names, and not values.
  const auto quoted = [&](std::size_t index) { return row.IsQuoted(index); };
  const bool plain = std::ranges::none_of(row.cells(), [](std::string_view cell) {
    return cell.find_first_of(",.") != std::string::npos;
  });
  if (plain && quoted(0) && quoted(row.cells().size() - 1) && !below.IsQuoted(last)) return true;
  if (IsValue(row.Cell(0))) {
    // pandas writes every float with a point.
    const auto has_point = [](std::string_view cell) { return cell.find('.') != cell.npos; };
    return row.cells().size() > 2 && IsPandasHeader(row) &&
           std::ranges::all_of(below.cells(), has_point);
  }
  const Cells names = Cells(row.cells()).subspan(1);
  if (names.empty()) return false;
  return RiseEvenly(names) ||
         (CountFromZero(names) && (row.Cell(0).empty() || IsValue(below.Cell(0))));
}

// Of the rows above values that are `width` wide, the one that names them.
std::optional<CsvHeader> ChooseHeader(const std::vector<CsvHeader>& above, std::size_t width,
                                      const std::vector<std::string>& known) {
  const auto is_known = [&](const std::string& name) {
    return std::ranges::any_of(known, [&](const auto& it) { return KeyOf(it) == KeyOf(name); });
  };
  std::optional<CsvHeader> fitting;
  std::optional<CsvHeader> other;
  for (const CsvHeader& header : above) {
    const CsvScanner& row = header.row;
    const std::size_t names = header.names.size();
    if (IsRemark(row)) {
      if (names == width && std::ranges::any_of(header.names, is_known)) fitting = header;
    } else if (names == width) {
      // The first of a run, so that bad values below a header are not taken for it.
      if (!fitting || IsRemark(fitting->row) || row.follows_blank()) fitting = header;
    } else {
      // R leaves out the header of its row names, and a row may lack its last cells.
      const bool blanks = row.delimiter() == ' ' || row.delimiter() == '\t';
      if ((blanks && names + 1 == width) || (names > 1 && row.delimiter() != ' ')) other = header;
    }
  }
  return fitting ? fitting : other;
}

}  // namespace

bool IsValue(std::string_view cell) {
  static constexpr auto kMissing =
      std::to_array<std::string_view>({"NaN", "nan", "NA", "N/A", "NULL", "null", "None", "#N/A",
                                       "#DIV/0!", "#NAME?", "#NUM!", "#REF!", "#VALUE!"});
  return NumberInCell(cell, DecimalMark::kUnknown) || TruthInCell(cell).has_value() ||
         std::ranges::find(kMissing, cell) != kMissing.end();
}

bool IsPandasHeader(const CsvScanner& row) {
  return !row.cells().empty() && CountFromZero(row.cells());
}

CsvHeader FindOptionalHeader(std::string_view text, const std::string& file_name,
                             const std::vector<std::string>& known) {
  if (text.starts_with("%%MatrixMarket")) {
    throw Invalid("{} is a Matrix Market file; save the table as CSV", file_name);
  }
  CsvScanner row(text, FindDelimiter(text));
  std::vector<CsvHeader> above;
  bool has_names = false;
  for (CsvScanner before = row; std::ssize(above) <= kMostTitleRows && row.Next(); before = row) {
    if (row.cells().size() > CsvScanner::kMostCells) {
      throw Error(Error::Code::kTooLarge, "{} has over {} columns; save it with numpy.save",
                  file_name, CsvScanner::kMostCells);
    }
    const bool remark = IsRemark(row);
    if (!remark && LooksLikeValues(row)) {
      if (!has_names && HasNumbersAsNames(row)) return CsvHeader(row);
      const std::size_t width = row.cells().size();
      return ChooseHeader(above, width, known).value_or(CsvHeader(before, width));
    }
    has_names = has_names || (!remark && row.cells().size() > 1);
    above.emplace_back(row);
  }
  // It has no values, so its reader will find no rows, or refuse the first.
  std::erase_if(above, [](const CsvHeader& header) { return IsRemark(header.row); });
  if (above.empty()) throw Invalid("{} is empty", file_name);
  return *std::ranges::max_element(above, {}, [](const auto& it) { return it.names.size(); });
}

}  // namespace throng::formats
