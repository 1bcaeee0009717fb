#include "server/tables/tsplib.h"

#include <optional>

#include "server/base/name_lookup.h"
#include "server/tables/column_names.h"
#include "server/tables/csv_number.h"
#include "server/tables/csv_scanner.h"

namespace throng::formats {
namespace {

// The lines before the nodes, each "KEY : VALUE".
struct Preamble {
  explicit Preamble(CsvScanner& lines) {
    constexpr int kMostLines = 100;
    for (int count = 0; count < kMostLines && !has_nodes && lines.Next(); ++count) {
      const std::string_view last = lines.cells().back();
      const std::string_view line(lines.Cell(0).data(), last.data() + last.size());
      const std::size_t colon = line.find(':');
      const std::string key = KeyOf(WithoutBlanks(line.substr(0, colon)));
      const std::string_view value =
          colon < line.size() ? WithoutBlanks(line.substr(colon + 1)) : "";
      if (key == "edge_weight_type") type = value;
      if (key == "dimension") count_of_nodes = NumberInCell(value, DecimalMark::kPoint);
      has_nodes = key == "node_coord_section";
    }
  }

  std::string_view type;
  std::optional<double> count_of_nodes;
  bool has_nodes = false;
};

}  // namespace

bool IsTsplib(std::string_view text) {
  CsvScanner lines(text, ' ');
  const Preamble preamble(lines);
  return preamble.has_nodes || !preamble.type.empty();
}

PointList ReadTsplib(std::string_view text, const std::string& file_name) {
  CsvScanner lines(text, ' ');
  const Preamble preamble(lines);
  // CEIL_2D only rounds its distances otherwise.
  if (const std::string type = KeyOf(preamble.type);
      type != "euc_2d" && type != "ceil_2d" && !type.empty()) {
    throw Invalid(
        "{} has the EDGE_WEIGHT_TYPE {}, and only EUC_2D and CEIL_2D are read; save its places as "
        "a table with x and y, or with latitude and longitude",
        file_name, Quoted(preamble.type));
  }
  if (!preamble.has_nodes) throw Invalid("{} has no NODE_COORD_SECTION", file_name);

  PointList list;
  std::size_t count = 0;
  // The section ends at EOF, or where another begins.
  while (lines.Next() && StartsLikeNumber(lines.Cell(0))) {
    if (++count > kMostPoints) continue;
    try {
      if (lines.cells().size() != 3) throw Invalid("a node needs its number, x and y");
      list.entries.push_back({.place = {ParseDoubleCell(lines.Cell(1), DecimalMark::kPoint),
                                        ParseDoubleCell(lines.Cell(2), DecimalMark::kPoint)},
                              .line = lines.line()});
    } catch (const Error& error) {
      throw Invalid("{}, line {}: {}", file_name, lines.line(), error.what());
    }
  }
  CheckPointCount(count, file_name);
  if (const std::string end = KeyOf(lines.Cell(0));
      !end.empty() && end != "eof" && end.find("_section") == std::string::npos) {
    throw Invalid("{}, line {}: {} is not the number of a node", file_name, lines.line(),
                  Quoted(lines.Cell(0)));
  }
  if (count == 0) throw Invalid("{} has no nodes", file_name);
  if (preamble.count_of_nodes && *preamble.count_of_nodes != static_cast<double>(count)) {
    throw Invalid("{} has {} nodes, but its DIMENSION is {}; is it cut short?", file_name, count,
                  *preamble.count_of_nodes);
  }
  return list;
}

}  // namespace throng::formats
