#include "server/tables/column_choice.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "server/base/name_lookup.h"
#include "server/base/printable.h"
#include "server/formats/reading_advice.h"
#include "server/tables/column_names.h"

namespace throng::formats {
namespace {

constexpr std::size_t kMostListed = 10;
// Advice travels in a call's metadata, which has room for 8 KiB.
constexpr std::size_t kLongestAdvisedHeader = 120;
constexpr std::size_t kMostAdviceBytes = 2500;

void Advise(v1::ReadingAdvice& advice, const std::string& field, const std::string& header) {
  (*advice.mutable_reading()->mutable_columns())[field] =
      header.size() <= kLongestAdvisedHeader ? header : std::string();
}

}  // namespace

std::vector<std::string> ColumnChoice::ExpectedHeaders(const std::vector<std::string>& fields,
                                                       const v1::Reading& reading) {
  std::vector<std::string> headers = fields;
  for (const auto& [field, header] : reading.columns()) {
    const auto found = std::ranges::find(fields, KeyOf(field));
    if (found == fields.end()) throw Invalid("{}", UnknownName("field", field, fields));
    if (!header.empty()) headers[found - fields.begin()] = Printable(WithoutBlanks(header));
  }
  return headers;
}

ColumnChoice::ColumnChoice(const CsvSheet& sheet, const v1::Reading& reading)
    : sheet_(sheet), used_(sheet.headers().size()) {
  if (sheet.has_row_names()) MarkUsed(0);
  // In a fixed order, so that the first mistake is always the same one.
  for (const auto& [field, header] : std::map(reading.columns().begin(), reading.columns().end())) {
    if (IsChosen(KeyOf(field))) throw Invalid("a column for {} is chosen twice", KeyOf(field));
    chosen_[KeyOf(field)] = header.empty() ? std::nullopt : std::optional(Named(header));
    if (!header.empty()) continue;
    for (const std::size_t column : Namesakes(field)) MarkUsed(column);
  }
}

std::vector<std::size_t> ColumnChoice::Namesakes(const std::string& name) const {
  const std::string key = KeyOf(name);
  std::vector<std::size_t> exact;
  std::vector<std::size_t> bare;
  std::vector<std::size_t> with_unit;
  for (std::size_t column = 0; column < used_.size(); ++column) {
    const std::string& header = sheet_.headers()[column];
    if (header == name) exact.push_back(column);
    if (KeyOf(header) == key) bare.push_back(column);
    if (SplitUnit(header).name == key) with_unit.push_back(column);
  }
  if (!exact.empty()) return exact;
  return bare.empty() ? with_unit : bare;
}

std::size_t ColumnChoice::Named(const std::string& header, bool first_of_twins) const {
  const std::vector<std::string>& headers = sheet_.headers();
  const std::string name = Printable(WithoutBlanks(header));
  const std::vector<std::size_t> columns = Namesakes(name);
  if (columns.size() == 1 || (first_of_twins && !columns.empty())) return columns[0];
  if (!columns.empty()) {
    throw Invalid("{}, line {}: columns {} and {} are both named {}", sheet_.file_name(),
                  sheet_.header_line(), columns[0] + 1, columns[1] + 1, Quoted(name));
  }
  std::vector<std::size_t> all(headers.size());
  std::iota(all.begin(), all.end(), 0);
  throw Invalid("{} has no column {}; it has {}", sheet_.file_name(), Quoted(name),
                ListHeaders(all));
}

std::optional<std::size_t> ColumnChoice::Find(const std::string& field,
                                              const std::vector<std::string>& other_names) const {
  if (IsChosen(field)) return chosen_.at(field);
  std::vector<std::size_t> columns = Namesakes(field);
  for (const std::string& name : other_names) {
    if (columns.empty()) columns = Namesakes(name);
  }
  for (const auto& [other, column] : chosen_) std::erase(columns, column);
  if (columns.size() < 2) return columns.empty() ? std::nullopt : std::optional(columns[0]);

  const std::string cause =
      fmt::format("{}, line {}: columns {} and {} are both named {}", sheet_.file_name(),
                  sheet_.header_line(), columns[0] + 1, columns[1] + 1, field);
  const std::string& first = sheet_.headers()[columns[0]];
  if (std::ranges::count(sheet_.headers(), first) > 1) throw Invalid("{}; rename one", cause);
  v1::ReadingAdvice advice = Advice(cause);
  Advise(advice, field, first);
  throw AdvisedError(advice);
}

std::vector<std::size_t> ColumnChoice::Unused() const {
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < used_.size(); ++column) {
    if (!used_[column]) columns.push_back(column);
  }
  return columns;
}

std::vector<std::string> ColumnChoice::Warnings(const std::vector<std::string>& fields) const {
  const std::vector<std::size_t> unused = Unused();
  if (unused.empty()) return {};
  const auto warning = [&](const std::string& what) {
    return std::vector{fmt::format("{}: ignoring {}; the known ones are {}", sheet_.file_name(),
                                   what, Listed(fields))};
  };
  if (unused.size() > 1) return warning("the columns " + ListHeaders(unused));
  return warning(fmt::format("column {} ({})", unused[0] + 1, ListHeaders(unused)));
}

v1::ReadingAdvice ColumnChoice::AdviceWithout(const std::vector<std::string>& axes,
                                              bool guess_by_place) const {
  std::vector<std::size_t> left = Unused();
  const std::string others = left.empty() ? "" : fmt::format(", but has {}", ListHeaders(left));
  v1::ReadingAdvice advice = Advice(fmt::format("{} has no column named {}{}", sheet_.file_name(),
                                                fmt::join(axes, " or "), others));
  bool guessed = false;
  for (const std::string& axis : axes) {
    const auto likeness = [&](std::size_t it) {
      return LikenessToAxis(sheet_.headers()[it], axis);
    };
    const auto best = std::ranges::max_element(left, {}, likeness);
    const bool found = best != left.end() && likeness(*best) > 0;
    Advise(advice, axis, found ? sheet_.headers()[*best] : std::string());
    if (found) left.erase(best);
    guessed = guessed || found;
  }
  // Whatever they are called, two columns of numbers are likely to be x and y.
  if (guess_by_place && !guessed && left.size() <= kMostListed) {
    std::erase_if(left, [&](std::size_t column) { return !sheet_.HoldsNumbers(column); });
    for (std::size_t i = 0; left.size() == axes.size() && i < axes.size(); ++i) {
      Advise(advice, axes[i], sheet_.headers()[left[i]]);
    }
  }
  return advice;
}

std::string ColumnChoice::ListHeaders(const std::vector<std::size_t>& columns) const {
  std::vector<std::string> quoted;
  for (std::size_t i = 0; i < std::min(columns.size(), kMostListed); ++i) {
    quoted.push_back(Quoted(sheet_.headers()[columns[i]]));
  }
  const std::size_t more = columns.size() - quoted.size();
  return Listed(quoted) + (more == 0 ? "" : fmt::format(" and {} more", more));
}

v1::ReadingAdvice ColumnChoice::Advice(const std::string& cause) const {
  v1::ReadingAdvice advice;
  advice.set_cause(cause);
  for (const std::string& header : sheet_.headers()) {
    if (advice.ByteSizeLong() > kMostAdviceBytes) break;
    if (!header.empty() && header.size() <= kLongestAdvisedHeader) advice.add_headers(header);
  }
  return advice;
}

}  // namespace throng::formats
