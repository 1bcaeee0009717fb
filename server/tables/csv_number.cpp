#include "server/tables/csv_number.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <boost/algorithm/string/replace.hpp>
#include <cmath>
#include <limits>
#include <optional>
#include <string>
#include <utility>

#include "server/base/error.h"
#include "server/base/strings.h"

namespace throng::formats {
namespace {

constexpr std::string_view kDigits = "0123456789";

[[noreturn]] void Refuse(std::string_view cell, std::string_view reason) {
  if (cell.empty()) throw Invalid("the value is missing");
  constexpr std::size_t kLongestQuote = 40;
  const std::string_view shown =
      cell.substr(0, std::min(cell.find_first_of("\r\n"), kLongestQuote));
  throw Invalid("'{}{}' {}", shown, shown == cell ? "" : "...", reason);
}

// Replaces typographic minus signs and group separators, and drops a plus sign.
std::string ToAscii(std::string_view cell) {
  static constexpr std::array<std::pair<std::string_view, std::string_view>, 6> kReplacements = {
      {{"\u2212", "-"},
       {"\u00A0", " "},
       {"\u202F", " "},
       {"\u2009", " "},
       {"\u2019", " "},
       {"'", " "}}};
  if (cell.starts_with('+') && !cell.starts_with("+-")) cell.remove_prefix(1);
  std::string text(cell);
  if (std::ranges::all_of(text, [](char c) { return c >= '+' && c <= 'z'; })) return text;
  for (const auto& [from, to] : kReplacements) boost::replace_all(text, from, to);
  return text;
}

// Whether the text is a whole number in groups of three digits, such as "-12,345,678".
bool IsGrouped(std::string_view text) {
  if (text.starts_with('-')) text.remove_prefix(1);
  const std::size_t lead = text.find_first_not_of(kDigits);
  if (lead == 0 || lead > 3 || text.front() == '0' || (text.size() - lead) % 4 != 0) return false;
  const char separator = text[lead];
  for (std::size_t i = lead; i < text.size(); ++i) {
    const bool fits = (i - lead) % 4 == 0 ? text[i] == separator
                                          : kDigits.find(text[i]) != std::string_view::npos;
    if (!fits) return false;
  }
  return separator == ',' || separator == '.' || separator == ' ';
}

// The last point or comma of a number, and what it can be.
struct LastMark {
  enum Meaning { kAbsent, kDecimal, kGrouping, kEither };
  std::size_t position;
  Meaning meaning;
};

LastMark FindLastMark(std::string_view text) {
  const std::size_t position = text.find_last_of(".,");
  if (position == std::string_view::npos) return {position, LastMark::kAbsent};
  if (text.size() - position != 4 || !IsGrouped(text)) return {position, LastMark::kDecimal};
  return {position, text.find_first_of(".,") == position ? LastMark::kEither : LastMark::kGrouping};
}

// Rewrites a cell as from_chars reads it. What is not a number stays not a number.
std::string ToPlain(std::string_view cell, DecimalMark file_mark, bool integer) {
  std::string text = ToAscii(cell);
  LastMark mark = FindLastMark(text);
  if (mark.meaning == LastMark::kEither) {
    const char decimal = file_mark == DecimalMark::kComma ? ',' : '.';
    mark.meaning = text[mark.position] == decimal ? LastMark::kDecimal : LastMark::kGrouping;
    if (mark.meaning == LastMark::kGrouping && !integer) {
      const std::string_view head = std::string_view(text).substr(0, mark.position);
      const std::string_view tail = std::string_view(text).substr(mark.position + 1);
      Refuse(cell, fmt::format("is ambiguous; write {0}{1} or {0}{2}{1}", head, tail, decimal));
    }
  }

  std::size_t whole_size = text.size();
  if (mark.meaning == LastMark::kDecimal) {
    whole_size = mark.position;
    text[whole_size] = '.';
  }
  if (IsGrouped(std::string_view(text).substr(0, whole_size))) {
    const auto whole_end = text.begin() + static_cast<std::ptrdiff_t>(whole_size);
    const auto is_separator = [](char c) { return c == ',' || c == '.' || c == ' '; };
    text.erase(std::remove_if(text.begin(), whole_end, is_separator), whole_end);
  }
  return text;
}

template <typename Real>
Real ParseReal(std::string_view cell, DecimalMark file_mark) {
  if (file_mark != DecimalMark::kComma) {
    if (const auto plain = ParseAs<Real>(cell); plain && std::isfinite(*plain)) return *plain;
  }
  const std::string text = ToPlain(cell, file_mark, /*integer=*/false);
  // Straight to its type, since rounding twice would not always read back what was written.
  if (const auto number = ParseAs<Real>(text); number && std::isfinite(*number)) return *number;
  const auto wide = ParseAs<long double>(text);
  if (!wide) Refuse(cell, "is not a number");
  if (!std::isfinite(*wide)) Refuse(cell, "is not finite");
  if (std::abs(*wide) > 1) {
    Refuse(cell, fmt::format("is too large for a {}-bit float", 8 * sizeof(Real)));
  }
  return static_cast<Real>(*wide);
}

std::pair<double, double> LeastAndMost(v1::DataType scalar) {
  using Int = std::numeric_limits<std::int32_t>;
  if (scalar == v1::DATA_TYPE_INT) return {Int::min(), Int::max()};
  return {0, scalar == v1::DATA_TYPE_BOOL ? 1 : std::numeric_limits<std::uint32_t>::max()};
}

bool IsWholeOf(double number, v1::DataType scalar) {
  const auto [least, most] = LeastAndMost(scalar);
  return least <= number && number <= most && number == std::floor(number);
}

[[noreturn]] void RefuseAsWhole(std::string_view cell, v1::DataType scalar) {
  if (scalar == v1::DATA_TYPE_BOOL) Refuse(cell, "is not true, false, 1 or 0");
  const auto [least, most] = LeastAndMost(scalar);
  Refuse(cell, fmt::format("is not a whole number from {:.0f} to {:.0f}", least, most));
}

}  // namespace

DecimalMark ProvenDecimalMark(std::string_view cell) {
  if (std::ranges::none_of(cell, [](char c) { return c == '.' || c == ','; })) {
    return DecimalMark::kUnknown;
  }
  const std::string text = ToAscii(cell);
  const LastMark mark = FindLastMark(text);
  if (mark.meaning == LastMark::kDecimal) return static_cast<DecimalMark>(text[mark.position]);
  if (mark.meaning != LastMark::kGrouping) return DecimalMark::kUnknown;
  return text[mark.position] == ',' ? DecimalMark::kPoint : DecimalMark::kComma;
}

bool StartsLikeNumber(std::string_view cell) {
  if (cell.starts_with("\u2212")) cell.remove_prefix(sizeof "\u2212" - 1);
  const std::size_t first = cell.find_first_not_of("+-.");
  return first < cell.size() && kDigits.find(cell[first]) != std::string_view::npos;
}

std::optional<double> NumberInCell(std::string_view cell, DecimalMark file_mark) {
  const auto number = ParseAs<double>(ToPlain(cell, file_mark, /*integer=*/true));
  return number && std::isfinite(*number) ? number : std::nullopt;
}

std::optional<bool> TruthInCell(std::string_view cell) {
  if (cell == "true" || cell == "True" || cell == "TRUE") return true;
  if (cell == "false" || cell == "False" || cell == "FALSE") return false;
  return std::nullopt;
}

double ParseDoubleCell(std::string_view cell, DecimalMark file_mark) {
  return ParseReal<double>(cell, file_mark);
}

std::uint32_t ParseScalarCell(std::string_view cell, v1::DataType scalar, DecimalMark file_mark) {
  if (scalar == v1::DATA_TYPE_FLOAT) {
    return std::bit_cast<std::uint32_t>(ParseReal<float>(cell, file_mark));
  }
  std::optional<double> number = ParseAs<std::int64_t>(cell);
  if (!number && scalar == v1::DATA_TYPE_BOOL) number = TruthInCell(cell);
  // NumPy writes 3 as 3.000000000000000000e+00.
  if (!number) number = NumberInCell(cell, file_mark);
  if (!number || !IsWholeOf(*number, scalar)) RefuseAsWhole(cell, scalar);
  return static_cast<std::uint32_t>(static_cast<std::int64_t>(*number));
}

std::uint32_t ScalarBits(double number, v1::DataType scalar) {
  if (scalar != v1::DATA_TYPE_FLOAT) {
    if (!IsWholeOf(number, scalar)) RefuseAsWhole(fmt::to_string(number), scalar);
    return static_cast<std::uint32_t>(static_cast<std::int64_t>(number));
  }
  if (!std::isfinite(number)) Refuse(fmt::to_string(number), "is not finite");
  const auto rounded = static_cast<float>(number);
  if (!std::isfinite(rounded)) Refuse(fmt::to_string(number), "is too large for a 32-bit float");
  return std::bit_cast<std::uint32_t>(rounded);
}

}  // namespace throng::formats
