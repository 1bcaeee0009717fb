#include "server/tables/number_array.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "server/base/name_lookup.h"
#include "server/base/strings.h"
#include "server/base/text_decoding.h"
#include "server/formats/npy_array.h"
#include "server/tables/array_upload.h"
#include "server/tables/column_choice.h"
#include "server/tables/column_names.h"
#include "server/tables/optional_header.h"

namespace throng::formats {
namespace {

const std::vector<std::string> kComponents = {"x", "y", "z", "w"};
const std::vector<std::string> kNumberFields = {"value", "x", "y", "z", "w"};

// A column with no number in so many rows is taken for text.
constexpr int kRowsToJudgeText = 1000;

void CheckValueCount(std::uint64_t count, const std::string& file_name, std::uint64_t most_bytes) {
  if (count <= most_bytes / sizeof(std::uint32_t)) return;
  throw Error(Error::Code::kTooLarge,
              "{} has more numbers than fit in this server's limit of {} MiB", file_name,
              most_bytes >> 20);
}

NumberArray NumbersOfArray(const NpyArray& array, const std::string& file_name, v1::DataType scalar,
                           std::uint64_t most_bytes) {
  if (array.size() == 0) throw Invalid("{} holds no numbers", file_name);
  CheckValueCount(array.size(), file_name, most_bytes);
  NumberArray numbers{.shape = array.shape()};
  if (numbers.shape.empty()) numbers.shape.push_back(1);
  numbers.values.reserve(array.size());
  try {
    while (numbers.values.size() < array.size()) {
      numbers.values.push_back(ScalarBits(array.At(numbers.values.size()), scalar));
    }
  } catch (const Error& error) {
    throw Invalid("{}, at {}: {}", file_name, array.Subscript(numbers.values.size()), error.what());
  }
  return numbers;
}

class NumberReader {
 public:
  NumberReader(std::string_view text, const std::string& file_name, const v1::Reading& reading)
      : sheet_(text, file_name,
               FindOptionalHeader(text, file_name,
                                  ColumnChoice::ExpectedHeaders(kNumberFields, reading))),
        first_(sheet_.FirstRow()),
        chosen_(!reading.columns().empty()) {
    columns_ = chosen_ ? ChosenColumns(ColumnChoice(sheet_, reading)) : AllColumns();
    WarnOfFirstRow();
    RefuseEmptyQuotes(text);
  }

  NumberArray Read(v1::DataType scalar, std::uint64_t most_bytes) && {
    const DecimalMark mark = sheet_.FindDecimalMark(columns_);
    if (mark == DecimalMark::kComma && sheet_.headers().size() == 1) {
      Warn("it is read as one column, with decimal commas");
    }
    std::uint64_t rows = 0;
    std::vector<std::size_t> blank_lines;
    sheet_.ForEachRow([&](const CsvSheet::Row& row) {
      if (row.follows_blank() && (rows > 0 || sheet_.header().in_file)) {
        blank_lines.push_back(row.line() - 1);
      }
      CheckValueCount(++rows * columns_.size(), sheet_.file_name(), most_bytes);
      for (const std::size_t column : columns_) ReadCell(row, column, scalar, mark);
    });
    // Python's csv module puts a blank line after every row on Windows.
    const bool double_spaced = rows > 2 && blank_lines.size() + 1 >= rows;
    if (!blank_lines.empty() && !double_spaced) JudgeBlankLine(blank_lines[0]);
    numbers_.shape = {rows, columns_.size()};
    return std::move(numbers_);
  }

 private:
  std::vector<std::size_t> ChosenColumns(const ColumnChoice& choice) const {
    const auto is_chosen = [&](const std::string& field) { return choice.IsChosen(field); };
    const bool vectors = std::ranges::any_of(kComponents, is_chosen);
    std::vector<std::size_t> columns;
    for (const std::string& field : vectors ? kComponents : std::vector<std::string>{"value"}) {
      const auto column = choice.Find(field);
      if (!column) break;
      columns.push_back(*column);
    }
    const auto beyond = kComponents.begin() + std::ssize(columns);
    if (columns.empty() || std::any_of(beyond, kComponents.end(), is_chosen) ||
        (vectors && is_chosen("value"))) {
      throw Invalid("{}: choose a column either for value, or for each of x, y, z and w in turn",
                    sheet_.file_name());
    }
    return columns;
  }

  std::vector<std::size_t> AllColumns() {
    std::vector<std::size_t> columns(sheet_.headers().size());
    std::iota(columns.begin(), columns.end(), 0);
    if (columns.size() > 1 && TakeIndex()) columns.erase(columns.begin());
    LeaveOutText(columns);
    if (columns.size() > kComponents.size()) return columns;
    // Components go by their names, if they all have them.
    std::vector<std::size_t> by_name;
    for (std::size_t i = 0; i < columns.size(); ++i) {
      const auto found = std::ranges::find(columns, kComponents[i], [&](std::size_t column) {
        return SplitUnit(sheet_.headers()[column]).name;
      });
      if (found == columns.end()) return columns;
      by_name.push_back(*found);
    }
    return by_name;
  }

  // Whether the first column is an index. Warns unless the file leaves no doubt.
  bool TakeIndex() {
    const std::string& header = sheet_.headers()[0];
    if (header.empty() || header.starts_with("Unnamed: ")) return true;
    const std::size_t start = first_.Cell(0) == "1" ? 1 : 0;
    std::size_t rows = 0;
    bool counts = true;
    for (CsvScanner row = sheet_.header().end; counts && sheet_.header().NextRow(row); ++rows) {
      counts = row.Cell(0) == std::to_string(start + rows);
    }
    const std::string key = KeyOf(header);
    const bool named = key == "id" || key == "index" || (first_.IsQuoted(0) && !first_.IsQuoted(1));
    if ((counts && named) || (HasNumbersInHeader() && !IsValue(header))) {
      Warn("column 1 is left out, as the names of the rows");
      return true;
    }
    if (counts && rows > 2) {
      Warn("column 1 counts the rows, and is read as values; if it is an index, delete it");
    }
    return false;
  }

  // Columns of names or remarks, unless there are no others.
  void LeaveOutText(std::vector<std::size_t>& columns) {
    std::vector<std::size_t> text = columns;
    std::vector<bool> filled(sheet_.headers().size());
    CsvScanner row = sheet_.header().end;
    for (int count = 0; count < kRowsToJudgeText && sheet_.header().NextRow(row); ++count) {
      for (const std::size_t column : text)
        filled[column] = filled[column] || !row.Cell(column).empty();
      std::erase_if(text, [&](std::size_t column) {
        return IsValue(row.Cell(column)) || ParseAs<double>(row.Cell(column));
      });
    }
    // Without a header, text further right is more likely a mistake.
    std::erase_if(text, [&](std::size_t column) {
      return !filled[column] || (column > 0 && !sheet_.header().in_file);
    });
    if (text.empty() || text.size() == columns.size()) return;
    std::erase_if(columns, [&](std::size_t it) { return std::ranges::binary_search(text, it); });
    Warn(text.size() == 1
             ? fmt::format("column {} is left out, since it holds no numbers", text[0] + 1)
             : fmt::format("column {} and {} more are left out, since they hold no numbers",
                           text[0] + 1, text.size() - 1));
  }

  bool HasNumbersInHeader() const {
    return sheet_.header().in_file && IsValue(sheet_.headers().back());
  }

  void WarnOfFirstRow() {
    if (!sheet_.header().in_file && columns_[0] == 0 && first_.Cell(0).empty()) {
      throw Invalid(
          "{}, line {}, column 1: the value is missing; if this row and column hold labels, delete "
          "them",
          sheet_.file_name(), first_.line());
    }
    const bool has_names = columns_[0] > 0 && !IsValue(first_.Cell(0));
    if (sheet_.header().in_file) {
      const auto& headers = sheet_.headers();
      const bool pandas = headers.size() > 1 && headers[0].empty() && headers[1] == "0";
      if (chosen_ || pandas || !HasNumbersInHeader()) return;
      Warn(fmt::format("line {} is left out, as the names of the columns", sheet_.header_line()));
    } else if (CsvScanner below = first_; below.Next() && (has_names || IsPandasHeader(first_))) {
      Warn(fmt::format("line {} is read as values; if it is a header, delete it", first_.line()));
    }
  }

  void ReadCell(const CsvSheet::Row& row, std::size_t column, v1::DataType scalar,
                DecimalMark mark) {
    const std::string_view cell = row.Cell(column);
    try {
      const std::optional<bool> truth = TruthInCell(cell);
      numbers_.values.push_back(truth ? ScalarBits(*truth ? 1 : 0, scalar)
                                      : ParseScalarCell(cell, scalar, mark));
    } catch (const Error& error) {
      const std::string name = sheet_.header().in_file
                                   ? fmt::format(" ({})", Quoted(sheet_.headers()[column]))
                                   : std::string();
      throw Invalid("{}, line {}, column {}{}: {}", sheet_.file_name(), row.line(), column + 1,
                    name, error.what());
    }
  }

  // In a lone column a missing value is a blank line, and skipping it would shift all that follow.
  void JudgeBlankLine(std::size_t line) {
    if (sheet_.headers().size() == 1) {
      throw Invalid("{}, line {}: the value is missing; fill it in, or delete the blank line",
                    sheet_.file_name(), line);
    }
    Warn(fmt::format("blank rows, as on line {}, are left out", line));
  }

  // pandas writes a missing value in a lone column as "", which may be the first or last row.
  void RefuseEmptyQuotes(std::string_view text) {
    if (sheet_.headers().size() > 1) return;
    if (text.starts_with("\"\"\n")) JudgeBlankLine(1);
    const std::size_t place = text.find("\n\"\"\n");
    if (place == std::string_view::npos) return;
    JudgeBlankLine(std::ranges::count(text.substr(0, place), '\n') + 2);
  }

  void Warn(const std::string& what) {
    numbers_.warnings.push_back(fmt::format("{}: {}", sheet_.file_name(), what));
  }

  CsvSheet sheet_;
  CsvSheet::Row first_;
  bool chosen_;
  NumberArray numbers_;
  std::vector<std::size_t> columns_;
};

}  // namespace

NumberArray ReadNumberArray(std::string bytes, const std::string& file_name, v1::DataType scalar,
                            const v1::Reading& reading, std::uint64_t most_bytes) {
  bytes = UnpackArrayOrTable(std::move(bytes), file_name, reading, most_bytes);
  if (IsNpy(bytes)) {
    return NumbersOfArray(NpyArray(std::move(bytes), file_name), file_name, scalar, most_bytes);
  }
  const std::string text = DecodeText(std::move(bytes), file_name);
  return NumberReader(text, file_name, reading).Read(scalar, most_bytes);
}

}  // namespace throng::formats
