#include "server/tables/edge_list.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <optional>
#include <utility>

#include "server/base/name_lookup.h"
#include "server/base/text_decoding.h"
#include "server/formats/npy_array.h"
#include "server/formats/reading_advice.h"
#include "server/tables/array_upload.h"
#include "server/tables/column_choice.h"
#include "server/tables/column_names.h"
#include "server/tables/optional_header.h"

namespace throng::formats {
namespace {

using Names = std::vector<std::string>;
using Indices = std::vector<std::size_t>;

const Names kEnds = {"source", "target"};
// What else they are called, pair by pair.
const std::array<Names, 2> kOtherEnds = {
    Names{"from", "src", "u", "i", "node1", "node_1", "id1", "source_id", "from_id", "fromnodeid"},
    Names{"to", "dst", "v", "j", "node2", "node_2", "id2", "target_id", "to_id", "tonodeid"}};

Error NamesForIds(std::string_view cause) {
  return Invalid(
      "{}. Links join agents by id, so number the nodes from 0, as "
      "networkx.convert_node_labels_to_integers does",
      cause);
}

CsvTable TableOfEnds(const std::string& file_name) {
  return {.file_name = file_name,
          .columns = {{.spec = {.name = kEnds[0], .integer = true}, .index = 0},
                      {.spec = {.name = kEnds[1], .integer = true}, .index = 1}}};
}

CsvTable EdgesOfArray(const NpyArray& array, const std::string& file_name) {
  if (array.size() > 0 && (array.shape().size() != 2 || array.shape()[1] != 2)) {
    throw Invalid(
        "{} has the shape {:.40}, and links need (n,2); transpose it, or save its columns with "
        "numpy.savez(file, source=..., target=...)",
        file_name, array.ShapeText());
  }
  CsvTable table = TableOfEnds(file_name);
  for (CsvTable::Column& column : table.columns) column.values.reserve(array.size() / 2);
  for (std::size_t index = 0; index < array.size(); ++index) {
    try {
      table.columns[index % 2].values.push_back(ScalarBits(array.At(index), v1::DATA_TYPE_UINT));
    } catch (const Error& error) {
      throw Invalid("{}: {}", table.Locate(index / 2, kEnds[index % 2]), error.what());
    }
  }
  return table;
}

// networkx ends each row with a Python dict, such as {'weight': 0.5}. Empty if the row has none.
std::string_view DictOf(const CsvScanner& row) {
  if (!row.Cell(2).starts_with('{')) return {};
  const std::string_view last = row.cells().back();
  return {row.Cell(2).data(), last.data() + last.size()};
}

// `key` is such as "'weight':". Empty if the dict lacks it.
std::string_view ValueInDict(std::string_view dict, const std::string& key) {
  const std::size_t start = dict.find(key);
  if (start == std::string_view::npos) return {};
  dict.remove_prefix(start + key.size());
  std::string_view value = WithoutBlanks(dict.substr(0, dict.find_first_of(",}")));
  // NumPy 2 writes np.float64(0.5) and np.True_.
  if (value.starts_with("np.")) {
    value.remove_prefix(value.find_first_of(value.ends_with(')') ? "(" : ".") + 1);
    if (!value.empty()) value.remove_suffix(1);
  }
  return value;
}

class EdgeReader {
 public:
  EdgeReader(std::string_view text, const std::string& file_name,
             const std::vector<ColumnSpec>& values, const v1::Reading& reading)
      : values_(values),
        reading_(reading),
        fields_(Joined(kEnds, NamesOf(values))),
        headers_(ColumnChoice::ExpectedHeaders(fields_, reading)),
        sheet_(text, file_name,
               FindOptionalHeader(text, file_name, Joined(headers_, kOtherEnds[0]))),
        first_(sheet_.FirstRow()),
        table_(TableOfEnds(file_name)),
        // No row is shorter than "0 1\n".
        most_rows_(std::min<std::size_t>(std::ranges::count(text, '\n'), text.size() / 4) + 1) {}

  CsvTable Read() && {
    if (!sheet_.header().in_file && !DictOf(first_).empty()) {
      ReadDicts();
    } else {
      ChooseColumns();
      ReadColumns();
    }
    return std::move(table_);
  }

 private:
  static Names Joined(Names first, const Names& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
  }

  void ChooseColumns() {
    ColumnChoice choice(sheet_, reading_);
    const auto add = [&](const ColumnSpec& spec, std::size_t column) {
      table_.columns.push_back({.spec = spec, .index = column});
      choice.MarkUsed(column);
    };
    for (const ColumnSpec& spec : values_) {
      if (const auto column = choice.Find(spec.name)) add(spec, *column);
    }
    ChooseEnds(choice);
    if (!sheet_.header().in_file) {
      const ColumnSpec* weight = values_.size() == 1 ? &values_[0] : FindNamed(values_, "weight");
      if (weight && !choice.IsChosen(weight->name) && choice.Unused() == Indices{2}) {
        add(*weight, 2);
        if (weight->name != "weight") Warn("column 3 is read as " + weight->name);
      }
      if (first_.delimiter() == ',' && IsPandasHeader(first_)) {
        Warn(fmt::format("line {} is read as a link; if it is a header, make it source,target",
                         first_.line()));
      }
    }
    std::ranges::copy(choice.Warnings(fields_), std::back_inserter(table_.warnings));
  }

  // By their headers, or else by their places.
  void ChooseEnds(ColumnChoice& choice) {
    Names missing;
    const auto take = [&](std::size_t end, std::size_t column) {
      table_.columns[end].index = column;
      choice.MarkUsed(column);
    };
    for (std::size_t end = 0; end < 2; ++end) {
      const auto column = choice.Find(kEnds[end], kOtherEnds[end]);
      column ? take(end, *column) : missing.push_back(kEnds[end]);
    }
    if (missing.empty()) {
      if (table_.columns[0].index != table_.columns[1].index) return;
      throw Invalid("{}: source and target must be different columns", table_.file_name);
    }
    if (sheet_.headers().size() < 2) {
      throw Invalid("{} has one column, and links need two: source,target", table_.file_name);
    }
    if (!first_.cells().empty() && std::ranges::none_of(first_.cells(), IsValue)) {
      throw NamesForIds(
          fmt::format("{}, line {}: the row has no ids", table_.file_name, first_.line()));
    }
    const bool named = sheet_.header().in_file;
    const Indices left = choice.Unused();
    const bool clear = named ? left.size() == 2 && !first_.cells().empty() : left.size() >= 2;
    if (missing.size() < 2 || !clear) throw AdvisedError(choice.AdviceWithout(missing, true));
    take(0, left[0]);
    take(1, left[1]);
    if (!named) return;
    Warn(fmt::format("{} is read as source, and {} as target", Quoted(sheet_.headers()[left[0]]),
                     Quoted(sheet_.headers()[left[1]])));
  }

  void ReadColumns() {
    if (first_.cells().empty()) return;
    Indices of_values;
    for (std::size_t i = 2; i < table_.columns.size(); ++i) {
      of_values.push_back(table_.columns[i].index);
    }
    const DecimalMark mark = sheet_.FindDecimalMark(of_values);
    Reserve();
    sheet_.ForEachRow([&](const CsvSheet::Row& row) {
      ReadEnds(row, mark);
      for (std::size_t i = 2; i < table_.columns.size(); ++i) {
        table_.Append(table_.columns[i], row.Cell(table_.columns[i].index), mark);
      }
    });
  }

  void ReadDicts() {
    const auto rows = [&](const auto& visit) {
      for (CsvScanner row = sheet_.header().end; sheet_.header().NextRow(row);) visit(row);
    };
    Names keys;
    for (std::size_t i = 0; i < values_.size(); ++i) {
      const auto chosen = reading_.columns().find(values_[i].name);
      const bool is_chosen = chosen != reading_.columns().end();
      if (is_chosen && chosen->second.empty()) continue;
      const std::string key = fmt::format("'{}':", headers_[2 + i]);
      bool given = is_chosen;
      rows([&](const CsvScanner& row) { given = given || !ValueInDict(DictOf(row), key).empty(); });
      if (!given) continue;
      keys.push_back(key);
      table_.columns.push_back({.spec = values_[i], .index = 2});
    }
    if (std::ranges::count(DictOf(first_), ':') > std::ssize(keys)) {
      Warn(fmt::format("ignoring some of {}; the known ones are {}", Quoted(DictOf(first_)),
                       Listed(fields_)));
    }
    if (headers_[0] != kEnds[0] || headers_[1] != kEnds[1]) {
      throw Invalid("{} is a list from networkx, whose source and target cannot be chosen",
                    table_.file_name);
    }
    Reserve();
    rows([&](const CsvScanner& row) {
      ReadEnds(row, DecimalMark::kPoint);
      for (std::size_t i = 0; i < keys.size(); ++i) {
        table_.Append(table_.columns[2 + i], ValueInDict(DictOf(row), keys[i]),
                      DecimalMark::kPoint);
      }
    });
  }

  void Reserve() {
    table_.lines.reserve(most_rows_);
    for (CsvTable::Column& column : table_.columns) column.values.reserve(most_rows_);
  }

  void ReadEnds(const CsvScanner& row, DecimalMark mark) {
    table_.lines.push_back(row.line());
    for (std::size_t end = 0; end < 2; ++end) {
      const std::string_view cell = row.Cell(table_.columns[end].index);
      try {
        table_.Append(table_.columns[end], cell, mark);
      } catch (const Error& error) {
        if (cell.empty() || IsValue(cell)) throw;
        throw NamesForIds(error.what());
      }
    }
  }

  void Warn(const std::string& what) {
    table_.warnings.push_back(fmt::format("{}: {}", table_.file_name, what));
  }

  const std::vector<ColumnSpec>& values_;
  const v1::Reading& reading_;
  // The ends and then the values, and what the file should call each.
  Names fields_;
  Names headers_;
  CsvSheet sheet_;
  CsvSheet::Row first_;
  CsvTable table_;
  std::size_t most_rows_;
};

}  // namespace

CsvTable ReadEdgeList(std::string bytes, const std::string& file_name,
                      const std::vector<ColumnSpec>& values, const v1::Reading& reading,
                      std::uint64_t most_bytes) {
  bytes = UnpackArrayOrTable(std::move(bytes), file_name, reading, most_bytes);
  if (IsNpy(bytes)) return EdgesOfArray(NpyArray(std::move(bytes), file_name), file_name);
  const std::string text = DecodeText(std::move(bytes), file_name);
  return EdgeReader(text, file_name, values, reading).Read();
}

}  // namespace throng::formats
