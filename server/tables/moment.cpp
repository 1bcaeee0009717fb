#include "server/tables/moment.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>
#include <utility>
#include <vector>

#include "server/base/name_lookup.h"
#include "server/formats/reading_advice.h"
#include "server/tables/column_names.h"

namespace throng::formats {
namespace {

using google::protobuf::Value;
using Picks = std::vector<Moment::Pick>;
using Time = Moment::Time;

// Each costs a pass over the file.
constexpr std::size_t kMostTimeColumns = 8;

Time TimeOf(std::string_view cell, DecimalMark mark) {
  return {std::string(cell), NumberInCell(cell, mark)};
}

// Only numbers, dates that begin with their year, and times of a 24-hour clock sort as they follow
// each other.
bool IsOrdered(const Time& time) {
  const std::string& text = time.text;
  const std::size_t digits = text.find_first_not_of("0123456789");
  return time.number || (digits == 4 && text[4] == '-') ||
         (digits == 2 && text[2] == ':' && text.find_first_of("mM") == std::string::npos);
}

bool IsEarlier(const Time& a, const Time& b) {
  return a.number && b.number ? *a.number < *b.number : a.text < b.text;
}

bool Passes(const Picks& picks, const CsvSheet::Row& row) {
  return std::ranges::all_of(picks, [&](const Moment::Pick& pick) {
    return TimeOf(row.Cell(pick.column), pick.mark) == pick.time;
  });
}

bool IsAnEnd(const Time& time) { return KeyOf(time.text) == "first" || KeyOf(time.text) == "last"; }
bool IsAll(const Time& time) { return KeyOf(time.text) == "all"; }

Time ReadTime(const Value& value) {
  if (value.has_string_value())
    return TimeOf(WithoutBlanks(value.string_value()), DecimalMark::kUnknown);
  if (!value.has_number_value()) {
    throw Invalid("a moment must be a time, 'first', 'last' or 'all', or have one for each column");
  }
  return {fmt::format("{}", value.number_value()), value.number_value()};
}

// What one column holds in the rows that have been picked so far.
struct Span {
  Span(const CsvSheet& sheet, const Picks& picks, std::size_t column, const Time& wanted = {})
      : header(sheet.headers()[column]), mark(sheet.FindDecimalMark({column})) {
    const auto distance = [&](const Time& time) {
      if (time == wanted) return 0.0;
      return time.number && wanted.number ? std::abs(*time.number - *wanted.number) : HUGE_VAL;
    };
    bool begun = false;
    sheet.ForEachRow([&](const CsvSheet::Row& row) {
      if (!Passes(picks, row)) return;
      const Time time = TimeOf(row.Cell(column), mark);
      if (!std::exchange(begun, true)) first = last = nearest = time;
      varies = varies || time != first;
      ordered = ordered && IsOrdered(time);
      if (IsEarlier(time, first)) first = time;
      if (IsEarlier(last, time)) last = time;
      if (distance(time) < distance(nearest)) nearest = time;
    });
  }

  // Such as "column 'frame' runs from '0' to '9'".
  std::string Describe() const {
    if (!varies)
      return fmt::format("column {} is {} throughout", Quoted(header), Quoted(first.text));
    return fmt::format("column {} runs from {} to {}", Quoted(header), Quoted(first.text),
                       Quoted(last.text));
  }

  std::string header;
  DecimalMark mark;
  Time first;
  Time last;
  Time nearest;
  bool varies = false;
  bool ordered = true;
};

// Narrows the rows down, one column after the other.
class Picker {
 public:
  Picker(const CsvSheet& sheet, ColumnChoice& choice) : sheet_(sheet), choice_(choice) {
    for (const std::size_t column : choice.Unused()) {
      if (open_.size() < kMostTimeColumns && KindOf(column) != TimeKind::kNone) {
        open_.push_back(column);
        choice.MarkUsed(column);
      }
    }
    std::ranges::stable_sort(open_, {}, [&](std::size_t column) { return KindOf(column); });
  }

  // Plain values come first, so that "last" is the last among the rows that they leave.
  void PickByColumn(const google::protobuf::Struct& wanted) {
    if (wanted.fields().size() > kMostTimeColumns) throw Invalid("a moment names too many columns");
    std::map<std::tuple<bool, TimeKind, std::size_t>, Time> in_order;
    for (const auto& [header, value] : wanted.fields()) {
      const std::size_t column = choice_.Named(header, /*first_of_twins=*/true);
      choice_.MarkUsed(column);
      const Time time = ReadTime(value);
      in_order[{IsAnEnd(time), KindOf(column), column}] = time;
    }
    for (const auto& [key, time] : in_order) Pick(std::get<2>(key), time);
  }

  void PickInAnyColumn(const Time& time) {
    if (IsAll(time)) return open_.clear();
    if (open_.empty()) {
      throw Invalid("{} has no column such as time, frame or step; name the one to pick {} from",
                    sheet_.file_name(), Quoted(time.text));
    }
    if (IsAnEnd(time)) {
      while (!open_.empty()) Pick(open_[0], time);
      return;
    }
    std::vector<std::size_t> varying = open_;
    std::erase_if(varying, [&](std::size_t it) { return !Span(sheet_, picks_, it).varies; });
    const std::size_t column = varying.empty() ? open_[0] : varying[0];
    for (const std::size_t other : varying) {
      if (sheet_.headers()[other] == sheet_.headers()[column]) continue;
      Refuse(fmt::format("{} has the time columns {} and {}, so say which is meant",
                         sheet_.file_name(), Quoted(sheet_.headers()[column]),
                         Quoted(sheet_.headers()[other])),
             column, Span(sheet_, picks_, column, time).nearest);
    }
    Pick(column, time);
  }

  Picks Finish() && {
    while (!open_.empty()) {
      const Span span(sheet_, picks_, open_[0]);
      if (span.varies) {
        Refuse(fmt::format("{} is a trajectory, whose {}, so pick one moment (a time, first or "
                           "last; or all, if each row is an agent of its own)",
                           sheet_.file_name(), span.Describe()),
               open_[0], span.first);
      }
      open_.erase(open_.begin());
    }
    return std::move(picks_);
  }

 private:
  TimeKind KindOf(std::size_t column) const { return TimeKindOf(sheet_.headers()[column]); }

  void Pick(std::size_t column, const Time& wanted) {
    std::erase(open_, column);
    if (IsAll(wanted)) return Advise(column, wanted);
    const Span span(sheet_, picks_, column, wanted);
    if (IsAnEnd(wanted) && span.varies && !span.ordered) {
      Refuse(
          fmt::format("{}: the column {} does not hold only numbers, or times such as 2024-01-31 "
                      "or 09:30, so it has no {} value",
                      sheet_.file_name(), Quoted(span.header), wanted.text),
          column, span.last);
    }
    if (IsAnEnd(wanted))
      return Add(column, span, KeyOf(wanted.text) == "first" ? span.first : span.last);
    if (span.nearest != wanted) {
      Refuse(fmt::format("{} has no row at {}: its {}", sheet_.file_name(), Quoted(wanted.text),
                         span.Describe()),
             column, span.nearest);
    }
    Add(column, span, wanted);
  }

  void Add(std::size_t column, const Span& span, const Time& time) {
    picks_.push_back({column, span.mark, time});
    Advise(column, time);
    std::erase(open_, column);
    // Within one frame, the rows' clocks may differ a little.
    if (span.varies && KindOf(column) == TimeKind::kCounter) open_.clear();
  }

  // Advice travels in a call's metadata, which has little room.
  void Advise(std::size_t column, const Time& time) {
    constexpr std::size_t kLongest = 60;
    const std::string& header = sheet_.headers()[column];
    if (header.size() > kLongest || time.text.size() > kLongest) return;
    Value& value = (*advised_.mutable_fields())[header];
    time.number ? value.set_number_value(*time.number) : value.set_string_value(time.text);
  }

  // Advises the picks so far, this one, and the first value of any column that still varies.
  [[noreturn]] void Refuse(const std::string& cause, std::size_t column, const Time& time) {
    Add(column, Span(sheet_, picks_, column), time);
    while (!open_.empty()) {
      const Span span(sheet_, picks_, open_[0]);
      if (span.varies) {
        Add(open_[0], span, span.first);
      } else {
        open_.erase(open_.begin());
      }
    }
    v1::ReadingAdvice advice;
    advice.set_cause(cause);
    *advice.mutable_reading()->mutable_moment()->mutable_struct_value() = advised_;
    throw AdvisedError(advice);
  }

  const CsvSheet& sheet_;
  ColumnChoice& choice_;
  // The time columns that are yet to be settled.
  std::vector<std::size_t> open_;
  Picks picks_;
  google::protobuf::Struct advised_;
};

}  // namespace

Moment::Moment(const CsvSheet& sheet, ColumnChoice& choice, const Value& wanted) {
  Picker picker(sheet, choice);
  if (wanted.has_struct_value()) {
    picker.PickByColumn(wanted.struct_value());
  } else if (wanted.kind_case() != Value::KIND_NOT_SET) {
    picker.PickInAnyColumn(ReadTime(wanted));
  }
  picks_ = std::move(picker).Finish();
}

bool Moment::Has(const CsvSheet::Row& row) const { return Passes(picks_, row); }

}  // namespace throng::formats
