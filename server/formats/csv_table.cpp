#include "server/formats/csv_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cctype>
#include <optional>
#include <utility>

#include "server/base/error.h"
#include "server/base/text.h"
#include "server/formats/csv_number.h"
#include "server/formats/csv_scanner.h"

namespace throng::formats {
namespace {

using Specs = std::vector<ColumnSpec>;

// How far down a header is looked for.
constexpr int kMostTitleRows = 100;

// NumPy starts its header with "#", and some programs put names in single quotes.
std::string NormaliseName(std::string_view cell) {
  if (cell.starts_with('#')) cell = Trim(cell.substr(1));
  if (cell.size() > 1 && cell.starts_with('\'') && cell.ends_with('\'')) {
    cell = cell.substr(1, cell.size() - 2);
  }
  std::string name(cell);
  for (char& c : name) {
    c = c == ' ' || c == '-' ? '_' : static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  }
  return name;
}

const ColumnSpec* FindSpec(const Specs& wanted, std::string_view cell) {
  const auto found = std::ranges::find(wanted, NormaliseName(cell), &ColumnSpec::name);
  return found == wanted.end() ? nullptr : &*found;
}

std::string ListNames(const Specs& wanted) {
  std::vector<std::string_view> names;
  for (const ColumnSpec& spec : wanted) names.emplace_back(spec.name);
  return fmt::format("{}", fmt::join(names, ", "));
}

bool StartsLikeNumber(std::string_view cell) {
  const std::size_t first = cell.find_first_not_of("+-.");
  return first < cell.size() && cell[first] >= '0' && cell[first] <= '9';
}

// Returns a scanner that stands on the header: the row that names the most wanted columns, with
// the delimiter that makes it do so. Among equals the earlier delimiter and row win.
std::optional<CsvScanner> FindHeader(std::string_view text, std::string_view delimiters,
                                     const Specs& wanted) {
  std::optional<CsvScanner> header;
  std::ptrdiff_t most_names = 0;
  for (const char delimiter : delimiters) {
    CsvScanner scanner(text, delimiter);
    for (int row = 0; row <= kMostTitleRows && scanner.Next(); ++row) {
      const auto names = std::ranges::count_if(scanner.cells(), [&](std::string_view cell) {
        return FindSpec(wanted, cell) != nullptr;
      });
      if (names > most_names) {
        most_names = names;
        header = scanner;
      }
    }
  }
  return header;
}

class TableReader {
 public:
  TableReader(std::string bytes, const std::string& file_name, const Specs& wanted)
      : table_{.file_name = file_name},
        text_(DecodeText(std::move(bytes), file_name)),
        scanner_(ScanToHeader(wanted)),
        header_(scanner_.cells()) {
    // NumPy's "# x y" has one cell too many when blanks are the delimiter.
    if (scanner_.delimiter() == ' ' && header_.front() == "#") header_.erase(header_.begin());
    MatchColumns(wanted);
    RefuseRowsAboveHeader();
  }

  CsvTable Read() && {
    const DecimalMark mark = FindDecimalMark();
    while (NextDataRow(scanner_)) ReadRow(mark);
    if (table_.lines.empty()) {
      throw Invalid("{} has no rows below its header", table_.file_name);
    }
    return std::move(table_);
  }

 private:
  CsvScanner ScanToHeader(const Specs& wanted) const {
    if (Trim(text_).empty()) throw Invalid("{} is empty", table_.file_name);
    // The semicolon comes first so that a lone column may hold decimal commas. Blanks come last
    // because they would also split the words of a title.
    for (const std::string_view delimiters : {";,\t|", " "}) {
      if (auto header = FindHeader(text_, delimiters, wanted)) return *std::move(header);
    }
    throw Invalid("{} has no header; it needs a row that names some of: {}", table_.file_name,
                  ListNames(wanted));
  }

  void MatchColumns(const Specs& wanted) {
    for (std::size_t index = 0; index < header_.size(); ++index) {
      const std::string_view cell = header_[index];
      const ColumnSpec* spec = FindSpec(wanted, cell);
      if (spec == nullptr) {
        // pandas and R save their row index without a name, which pandas reads as "Unnamed: 0".
        if (index == 0 && (cell.empty() || cell.starts_with("Unnamed: "))) continue;
        table_.warnings.push_back(
            fmt::format("{}: ignoring column {} ('{}'); the known ones are {}", table_.file_name,
                        index + 1, cell, ListNames(wanted)));
        continue;
      }
      for (const CsvTable::Column& earlier : table_.columns) {
        if (earlier.spec.name != spec->name) continue;
        throw Invalid("{}, line {}: columns {} and {} are both named {}", table_.file_name,
                      scanner_.line(), earlier.index + 1, index + 1, spec->name);
      }
      table_.columns.push_back({.spec = *spec, .index = index});
    }
  }

  // Sorting a sheet can move its header down, and the rows above must not pass for a title.
  void RefuseRowsAboveHeader() const {
    if (table_.columns.size() < 2) return;
    for (CsvScanner above(text_, scanner_.delimiter());
         above.Next() && above.line() < scanner_.line();) {
      const auto has_number = [&](const CsvTable::Column& column) {
        return StartsLikeNumber(CellOf(above, column));
      };
      if (std::ranges::all_of(table_.columns, has_number)) {
        throw Invalid("{}, line {}: a row of numbers above the header on line {}", table_.file_name,
                      above.line(), scanner_.line());
      }
    }
  }

  DecimalMark FindDecimalMark() const {
    bool saw_comma = false;
    for (CsvScanner ahead = scanner_; NextDataRow(ahead);) {
      for (const CsvTable::Column& column : table_.columns) {
        const std::string_view cell = CellOf(ahead, column);
        const DecimalMark proven = ProvenDecimalMark(cell);
        if (proven != DecimalMark::kUnknown) return proven;
        saw_comma = saw_comma || cell.find(',') != std::string_view::npos;
      }
    }
    // Spreadsheets choose semicolons exactly where the comma is the decimal mark.
    return saw_comma && scanner_.delimiter() == ';' ? DecimalMark::kComma : DecimalMark::kUnknown;
  }

  // Skips comments, and the repeated header of files that were joined.
  bool NextDataRow(CsvScanner& scanner) const {
    while (scanner.Next()) {
      if (!IsComment(scanner.cells().front()) && scanner.cells() != header_) return true;
    }
    return false;
  }

  // A spreadsheet's "#N/A" or "#REF!" is a bad value, not a comment. Backticks are the fence
  // of a table that was copied from Markdown.
  static bool IsComment(std::string_view cell) {
    return cell == "#" || cell.starts_with("# ") || cell.starts_with("```");
  }

  static std::string_view CellOf(const CsvScanner& row, const CsvTable::Column& column) {
    return column.index < row.cells().size() ? row.cells()[column.index] : std::string_view();
  }

  void ReadRow(DecimalMark mark) {
    const std::size_t row = table_.lines.size();
    table_.lines.push_back(scanner_.line());
    if (scanner_.cells().size() > header_.size()) {
      throw Invalid(
          "{}: {} values, but the header has {} columns{}", table_.Locate(row),
          scanner_.cells().size(), header_.size(),
          scanner_.delimiter() == ',' ? "; decimal commas need quotes or semicolons" : "");
    }
    for (CsvTable::Column& column : table_.columns) {
      const std::string_view cell = CellOf(scanner_, column);
      try {
        column.values.push_back(column.spec.integer
                                    ? ParseIntegerCell(cell, mark)
                                    : std::bit_cast<std::uint32_t>(ParseFloatCell(cell, mark)));
      } catch (const Error& error) {
        throw Invalid("{}: {}", table_.Locate(row, column.spec.name), error.what());
      }
    }
  }

  CsvTable table_;
  std::string text_;
  CsvScanner scanner_;
  std::vector<std::string_view> header_;
};

}  // namespace

std::string CsvTable::Locate(std::size_t row, std::string_view column_name) const {
  std::string place =
      row < lines.size() ? fmt::format("{}, line {}", file_name, lines[row]) : file_name;
  for (const Column& column : columns) {
    if (column.spec.name == column_name) {
      place += fmt::format(", column {} ({})", column.index + 1, column_name);
    }
  }
  return place;
}

CsvTable ReadCsvTable(std::string bytes, const std::string& file_name,
                      const std::vector<ColumnSpec>& wanted) {
  return TableReader(std::move(bytes), file_name, wanted).Read();
}

}  // namespace throng::formats
