#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace throng::formats {

// Splits CSV text into rows of cells, skipping blank rows. Lines may end in LF, CRLF or CR. A copy
// goes on from the same place, so it can look ahead.
class CsvScanner {
 public:
  // Of a longer row, one cell more than this is kept.
  static constexpr std::size_t kMostCells = 65'536;

  // With a space as the delimiter, any run of blanks separates two cells.
  CsvScanner(std::string_view text, char delimiter) : text_(text), delimiter_(delimiter) {}

  // Moves to the next row. Returns false at the end.
  bool Next();

  // The row's cells, without their quotes and the blanks around them, and without empty ones at
  // the end. There is always at least one.
  const std::vector<std::string_view>& cells() const { return cells_; }
  // Empty past the end of the row.
  std::string_view Cell(std::size_t index) const {
    return index < cells_.size() ? cells_[index] : std::string_view();
  }
  bool IsQuoted(std::size_t index) const;
  // The cell with its doubled quotes made single.
  std::string Text(std::size_t index) const;
  // The line on which the row starts, counted from 1.
  std::size_t line() const { return line_; }
  // Whether empty cells were left out at its end.
  bool ends_empty() const { return ends_empty_; }
  // Whether blank rows were skipped just before it.
  bool follows_blank() const { return follows_blank_; }
  char delimiter() const { return delimiter_; }

 private:
  std::string_view TakeCell();
  std::optional<std::string_view> TakeQuotedCell();
  std::size_t SkipPadding(std::size_t position) const;
  bool EndsCell(std::size_t position) const;
  bool EndsLine(std::size_t position) const;

  std::string_view text_;
  char delimiter_;
  std::size_t position_ = 0;
  std::size_t next_line_ = 1;
  std::size_t line_ = 0;
  bool ends_empty_ = false;
  bool follows_blank_ = false;
  std::vector<std::string_view> cells_;
};

// Removes blanks from both ends, the invisible ones that come with pasted text too.
std::string_view WithoutBlanks(std::string_view text);

}  // namespace throng::formats
