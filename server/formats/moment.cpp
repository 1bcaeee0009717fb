#include "server/formats/moment.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "server/base/names.h"
#include "server/formats/advice.h"
#include "server/formats/column_names.h"

namespace throng::formats {
namespace {

using google::protobuf::Value;
using Time = Moment::Time;

// Each costs a pass over the file.
constexpr std::size_t kMostTimeColumns = 8;

Time TimeOf(std::string_view cell, DecimalMark mark) {
  return {std::string(cell), NumberInCell(cell, mark)};
}

// Only numbers and dates that begin with their year sort as they follow each other.
bool IsOrdered(const Time& time) {
  return time.number || (time.text.find_first_not_of("0123456789") == 4 && time.text[4] == '-');
}

bool IsEarlier(const Time& a, const Time& b) {
  return a.number && b.number ? *a.number < *b.number : a.text < b.text;
}

// What one column of a sheet says about time.
struct Span {
  Span(const CsvSheet& sheet, std::size_t index)
      : column(index), header(sheet.headers()[index]), mark(sheet.FindDecimalMark({index})) {
    bool begun = false;
    sheet.ForEachRow([&](const CsvSheet::Row& row) {
      const Time time = TimeOf(row.Cell(column), mark);
      if (!std::exchange(begun, true)) first = last = time;
      varies = varies || time != first;
      ordered = ordered && IsOrdered(time);
      if (IsEarlier(time, first)) first = time;
      if (IsEarlier(last, time)) last = time;
    });
  }

  std::string Range() const {
    if (!varies) return fmt::format("is {} throughout", Quoted(first.text));
    return fmt::format("runs from {} to {}", Quoted(first.text), Quoted(last.text));
  }

  std::size_t column;
  std::string header;
  DecimalMark mark;
  Time first;
  Time last;
  bool varies = false;
  bool ordered = true;
};

[[noreturn]] void Refuse(const std::string& cause, const Span& span, const Time& time) {
  constexpr std::size_t kLongest = 120;
  v1::ReadingAdvice advice;
  advice.set_cause(cause);
  Value value;
  value.set_string_value(time.text.substr(0, time.text.size() <= kLongest ? kLongest : 0));
  if (time.number) value.set_number_value(*time.number);
  Value& moment = *advice.mutable_reading()->mutable_moment();
  if (span.header.size() <= kLongest) {
    (*moment.mutable_struct_value()->mutable_fields())[span.header] = value;
  } else {
    moment = value;
  }
  throw AdvisedError(advice);
}

// Returns the header of the time column, if the user named one, and the time.
std::pair<std::string, Time> ReadWish(const Value& wanted) {
  std::string header;
  const Value* value = &wanted;
  if (wanted.has_struct_value() && wanted.struct_value().fields_size() == 1) {
    header = wanted.struct_value().fields().begin()->first;
    value = &wanted.struct_value().fields().begin()->second;
  }
  if (value->has_string_value()) {
    return {header, TimeOf(Trim(value->string_value()), DecimalMark::kUnknown)};
  }
  if (value->has_number_value()) {
    return {header, {fmt::format("{}", value->number_value()), value->number_value()}};
  }
  throw Invalid(
      "a moment must be a time, 'first', 'last' or 'all', or one column with such a value");
}

// The time among the rows that is `wanted`, or else the nearest.
Time FindNearest(const CsvSheet& sheet, const Span& span, const Time& wanted) {
  Time nearest = span.first;
  const auto distance = [&](const Time& time) {
    if (time == wanted) return 0.0;
    return time.number && wanted.number ? std::abs(*time.number - *wanted.number) : HUGE_VAL;
  };
  sheet.ForEachRow([&](const CsvSheet::Row& row) {
    const Time time = TimeOf(row.Cell(span.column), span.mark);
    if (distance(time) < distance(nearest)) nearest = time;
  });
  return nearest;
}

// Those that vary, or else the first.
std::vector<Span> FindTimeColumns(const CsvSheet& sheet, ColumnChoice& choice) {
  std::vector<Span> spans;
  for (const std::size_t column : choice.Unused()) {
    if (spans.size() == kMostTimeColumns || !NamesTime(sheet.headers()[column])) continue;
    choice.MarkUsed(column);
    spans.emplace_back(sheet, column);
  }
  if (std::ranges::any_of(spans, &Span::varies)) {
    std::erase_if(spans, [](const Span& span) { return !span.varies; });
  } else if (!spans.empty()) {
    spans.erase(spans.begin() + 1, spans.end());
  }
  return spans;
}

}  // namespace

Moment::Moment(const CsvSheet& sheet, ColumnChoice& choice, const Value& wanted) {
  const std::string& file = sheet.file_name();
  std::vector<Span> spans = FindTimeColumns(sheet, choice);
  if (wanted.kind_case() == Value::KIND_NOT_SET) {
    if (spans.empty() || !spans[0].varies) return;
    Refuse(
        fmt::format("{} is a trajectory, whose column {} {}, so pick one moment (a time, first or "
                    "last; or all, if each row is an agent of its own)",
                    file, Quoted(spans[0].header), spans[0].Range()),
        spans[0], spans[0].first);
  }

  const auto [header, time] = ReadWish(wanted);
  if (!header.empty()) {
    spans = {Span(sheet, choice.Named(header))};
    choice.MarkUsed(spans[0].column);
  }
  const std::string word = KeyOf(time.text);
  if (word == "all") return;
  if (spans.empty()) {
    throw Invalid("{} has no column such as time, frame or step; name the one to pick {} from",
                  file, Quoted(time.text));
  }
  const Span& span = spans[0];
  const bool at_an_end = word == "first" || word == "last";
  // A date and a time of day do not come to their ends together.
  if (spans.size() > 1 && (!at_an_end || !span.first.number || !spans[1].first.number)) {
    Refuse(fmt::format("{} has the time columns {} and {}, so say which is meant", file,
                       Quoted(span.header), Quoted(spans[1].header)),
           span, time);
  }
  if (at_an_end && span.varies && !span.ordered) {
    Refuse(fmt::format("{}: the column {} does not hold only numbers or dates such as 2024-01-31, "
                       "so it has no {} value",
                       file, Quoted(span.header), word),
           span, span.last);
  }
  column_ = span.column;
  mark_ = span.mark;
  if (at_an_end) {
    time_ = word == "first" ? span.first : span.last;
    return;
  }
  time_ = FindNearest(sheet, span, time);
  if (time_ != time) {
    Refuse(fmt::format("{} has no row at {}: its column {} {}", file, Quoted(time.text),
                       Quoted(span.header), span.Range()),
           span, time_);
  }
}

bool Moment::Has(const CsvSheet::Row& row) const {
  return !column_ || TimeOf(row.Cell(*column_), mark_) == time_;
}

}  // namespace throng::formats
