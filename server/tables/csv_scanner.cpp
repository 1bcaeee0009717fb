#include "server/tables/csv_scanner.h"

#include <algorithm>
#include <array>
#include <boost/algorithm/string/replace.hpp>

namespace throng::formats {
namespace {

bool IsBlank(char c) { return c == ' ' || c == '\t'; }
bool IsVisibleAscii(char c) { return c > ' ' && c <= '~'; }

}  // namespace

bool CsvScanner::Next() {
  cells_.clear();
  const std::size_t first_line = next_line_;
  while (cells_.empty() && position_ < text_.size()) {
    line_ = next_line_++;
    cells_.push_back(TakeCell());
    while (!EndsLine(position_)) {
      ++position_;
      const std::string_view cell = TakeCell();
      if (cells_.size() <= kMostCells) {
        cells_.push_back(cell);
      } else if (!cell.empty()) {
        cells_.back() = cell;
      }
    }
    ends_empty_ = cells_.back().empty();
    position_ += text_.substr(position_).starts_with("\r\n") ? 2 : 1;
    while (!cells_.empty() && cells_.back().empty()) cells_.pop_back();
  }
  follows_blank_ = line_ > first_line;
  return !cells_.empty();
}

bool CsvScanner::IsQuoted(std::size_t index) const {
  if (Cell(index).empty()) return false;
  const std::string_view before = text_.substr(0, cells_[index].data() - text_.data());
  const std::size_t last = before.find_last_not_of(' ');
  return last != std::string_view::npos && before[last] == '"';
}

std::string CsvScanner::Text(std::size_t index) const {
  const std::string cell(Cell(index));
  return IsQuoted(index) ? boost::replace_all_copy(cell, "\"\"", "\"") : cell;
}

std::string_view CsvScanner::TakeCell() {
  position_ = SkipPadding(position_);
  if (const auto quoted = TakeQuotedCell()) return WithoutBlanks(*quoted);
  const std::size_t start = position_;
  while (!EndsCell(position_)) ++position_;
  return WithoutBlanks(text_.substr(start, position_ - start));
}

// A quote that is not closed at the end of a cell is plain text, so a stray one swallows no rows.
std::optional<std::string_view> CsvScanner::TakeQuotedCell() {
  if (!text_.substr(position_).starts_with('"')) return std::nullopt;
  std::size_t close = text_.find('"', position_ + 1);
  while (close != std::string_view::npos && text_.substr(close).starts_with("\"\"")) {
    close = text_.find('"', close + 2);
  }
  if (close == std::string_view::npos) return std::nullopt;
  const std::size_t end = EndsCell(close + 1) ? close + 1 : SkipPadding(close + 1);
  if (!EndsCell(end)) return std::nullopt;

  const std::string_view cell = text_.substr(position_ + 1, close - position_ - 1);
  next_line_ += std::ranges::count(cell, '\n');
  position_ = end;
  return cell;
}

std::size_t CsvScanner::SkipPadding(std::size_t position) const {
  const auto is_padding = [this](char c) { return c == ' ' || (c == '\t' && delimiter_ != '\t'); };
  while (position < text_.size() && is_padding(text_[position])) ++position;
  return position;
}

bool CsvScanner::EndsCell(std::size_t position) const {
  if (EndsLine(position)) return true;
  return delimiter_ == ' ' ? IsBlank(text_[position]) : text_[position] == delimiter_;
}

bool CsvScanner::EndsLine(std::size_t position) const {
  return position >= text_.size() || text_[position] == '\n' || text_[position] == '\r';
}

std::string_view WithoutBlanks(std::string_view text) {
  static constexpr std::array<std::string_view, 8> kBlanks = {
      " ", "\t", "\r", "\n", "\u00A0", "\u200B", "\u202F", "\uFEFF"};
  while (!text.empty() && !(IsVisibleAscii(text.front()) && IsVisibleAscii(text.back()))) {
    const std::size_t size = text.size();
    for (const std::string_view blank : kBlanks) {
      if (text.starts_with(blank)) text.remove_prefix(blank.size());
      if (text.ends_with(blank)) text.remove_suffix(blank.size());
    }
    if (text.size() == size) break;
  }
  return text;
}

}  // namespace throng::formats
