#include "server/tables/csv_table.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <iterator>
#include <numbers>
#include <set>
#include <utility>

#include "server/base/name_lookup.h"
#include "server/base/text_decoding.h"
#include "server/formats/reading_advice.h"
#include "server/tables/column_choice.h"
#include "server/tables/column_names.h"
#include "server/tables/moment.h"

namespace throng::formats {
namespace {

using Specs = std::vector<ColumnSpec>;

class TableReader {
 public:
  TableReader(std::string_view text, const std::string& file_name, const Specs& wanted,
              const v1::Reading& reading)
      : table_{.file_name = file_name},
        sheet_(text, file_name, ColumnChoice::ExpectedHeaders(NamesOf(wanted), reading)),
        choice_(sheet_, reading) {
    for (const ColumnSpec& spec : wanted) {
      const auto index = choice_.Find(spec.name);
      if (!index) continue;
      choice_.MarkUsed(*index);
      table_.columns.push_back({.spec = spec, .index = *index});
    }
    std::ranges::stable_sort(table_.columns, {}, &CsvTable::Column::index);
    // One refusal gives both the moment and the columns, if both are wanting.
    v1::ReadingAdvice on_moment;
    try {
      moment_ = Moment(sheet_, choice_, reading.moment());
    } catch (const AdvisedError& error) {
      on_moment = error.advice();
    }
    CheckPosition(wanted, on_moment);
    if (on_moment.has_reading()) throw AdvisedError(on_moment);
    std::ranges::copy(choice_.Warnings(NamesOf(wanted)), std::back_inserter(table_.warnings));
  }

  CsvTable Read() && {
    std::vector<std::size_t> indices;
    indices.reserve(table_.columns.size());
    for (const CsvTable::Column& column : table_.columns) indices.push_back(column.index);
    sheet_.RefuseRowsAboveHeader(indices);
    const DecimalMark mark = sheet_.FindDecimalMark(indices);
    sheet_.ForEachRow([&](const CsvSheet::Row& row) {
      if (moment_.Has(row)) ReadRow(row, mark);
    });
    for (CsvTable::Column& column : table_.columns) ConvertDegrees(column);
    return std::move(table_);
  }

 private:
  std::string UnitOf(const CsvTable::Column& column) const { return sheet_.UnitOf(column.index); }

  // A column that is not understood may well be the position, which must not be made up instead.
  void CheckPosition(const Specs& wanted, const v1::ReadingAdvice& on_moment) {
    std::vector<std::string> missing;
    for (const ColumnSpec& spec : wanted) {
      if (spec.axis && !choice_.IsChosen(spec.name) && !choice_.Find(spec.name)) {
        missing.push_back(spec.name);
      }
    }
    std::set<std::string> units;
    bool any_axis = false;
    for (const CsvTable::Column& column : table_.columns) {
      any_axis = any_axis || column.spec.axis;
      if (column.spec.axis && !UnitOf(column).empty()) units.insert(UnitOf(column));
    }
    if (!missing.empty() && !choice_.Unused().empty()) {
      v1::ReadingAdvice advice = choice_.AdviceWithout(missing, !any_axis);
      const auto unguessed = [](const auto& entry) { return entry.second.empty(); };
      if (std::ranges::any_of(advice.reading().columns(), unguessed)) {
        advice.mutable_cause()->append(" (an empty header leaves a field to the model)");
      }
      if (on_moment.has_reading()) advice.mutable_cause()->append(". Also, " + on_moment.cause());
      advice.mutable_reading()->MergeFrom(on_moment.reading());
      throw AdvisedError(advice);
    }
    if (table_.columns.empty()) {
      throw Invalid("{} has none of the columns {}", table_.file_name, Listed(NamesOf(wanted)));
    }
    if (units.size() > 1) {
      throw Invalid("{} gives its position in both {} and {}; convert one", table_.file_name,
                    Quoted(*units.begin()), Quoted(*units.rbegin()));
    }
    if (!missing.empty() && any_axis) {
      table_.warnings.push_back(fmt::format("{} has no column {}, so the model chooses that",
                                            table_.file_name, fmt::join(missing, " or ")));
    }
  }

  void ReadRow(const CsvSheet::Row& row, DecimalMark mark) {
    table_.lines.push_back(row.line());
    for (CsvTable::Column& column : table_.columns) {
      table_.Append(column, row.Cell(column.index), mark);
    }
  }

  // Angles are in radians, as GLSL wants them.
  void ConvertDegrees(CsvTable::Column& column) {
    if (column.spec.integer || column.spec.axis || !MeansDegrees(UnitOf(column))) return;
    for (std::uint32_t& bits : column.values) {
      const double radians = std::bit_cast<float>(bits) * (std::numbers::pi / 180);
      bits = std::bit_cast<std::uint32_t>(static_cast<float>(radians));
    }
    table_.warnings.push_back(fmt::format("{}: {} is converted from degrees to radians",
                                          table_.file_name, column.spec.name));
  }

  CsvTable table_;
  CsvSheet sheet_;
  ColumnChoice choice_;
  Moment moment_;
};

}  // namespace

std::string CsvTable::Locate(std::size_t row, std::string_view column_name) const {
  std::string place =
      row < lines.size() ? fmt::format("{}, line {}", file_name, lines[row]) : file_name;
  if (lines.empty()) place += fmt::format(", row {}", row + 1);
  for (const Column& column : columns) {
    if (column.spec.name == column_name) {
      place += fmt::format(", column {} ({})", column.index + 1, column_name);
    }
  }
  return place;
}

void CsvTable::Append(Column& column, std::string_view cell, DecimalMark mark) const {
  try {
    column.values.push_back(ParseScalarCell(cell, column.spec.scalar(), mark));
  } catch (const Error& error) {
    throw Invalid("{}: {}", Locate(lines.size() - 1, column.spec.name), error.what());
  }
}

CsvTable ReadCsvTable(std::string bytes, const std::string& file_name,
                      const std::vector<ColumnSpec>& wanted, const v1::Reading& reading) {
  const std::string text = DecodeText(std::move(bytes), file_name);
  return TableReader(text, file_name, wanted, reading).Read();
}

}  // namespace throng::formats
