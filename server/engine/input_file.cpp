#include "server/engine/input_file.h"

#include <algorithm>
#include <bit>
#include <memory>
#include <utility>

#include "server/formats/csv_table.h"
#include "server/formats/picture_file.h"

namespace throng::engine {
namespace {

InputFile ParseAgents(const Program& program, std::string bytes,
                      const std::shared_ptr<GivenInput>& given) {
  std::vector<formats::ColumnSpec> wanted;
  for (const ColumnPlace& place : ColumnsOf(program.manifest())) {
    wanted.push_back({place.column, place.integer});
  }
  const auto table = std::make_shared<formats::CsvTable>(
      formats::ReadCsvTable(std::move(bytes), given->source.file_name(), wanted));
  for (formats::CsvTable::Column& column : table->columns) {
    given->source.add_columns(column.spec.name);
    given->file.append(reinterpret_cast<const char*>(column.values.data()),
                       4 * column.values.size());
    column.values = {};
  }
  given->source.set_file_bytes(given->file.size());

  // The edit may be made again, once room has been found for it.
  const auto apply = [table, given](Simulation& simulation, gpu::CommandList& commands) {
    try {
      simulation.WriteInput(*given, commands);
    } catch (const NoRoom& lack) {
      throw NoRoom(lack.bytes(), {lack.code(), "{}: {}", table->file_name, lack.what()});
    } catch (const CellError& cell) {
      throw Invalid("{}: {}", table->Locate(cell.row(), cell.column()), cell.what());
    } catch (const Error& error) {
      throw Error(error.code(), "{}: {}", table->file_name, error.what());
    }
  };
  return {apply, table->warnings};
}

GivenInput ParsePoints(std::string bytes, const std::string& file_name,
                       std::vector<std::string>& warnings) {
  const formats::CsvTable table =
      formats::ReadCsvTable(std::move(bytes), file_name, {{"x"}, {"y"}});
  if (table.columns.size() != 2) throw Invalid("{} needs the columns x and y", file_name);
  CheckPointCount(table.lines.size(), file_name);
  warnings = table.warnings;
  GivenInput given;
  const std::size_t x = table.columns[0].spec.name == "x" ? 0 : 1;
  for (std::size_t row = 0; row < table.lines.size(); ++row) {
    given.source.add_points(std::bit_cast<float>(table.columns[x].values[row]));
    given.source.add_points(std::bit_cast<float>(table.columns[1 - x].values[row]));
    given.source.add_lines(table.lines[row]);
  }
  return given;
}

// A mask that is all or nothing was most likely drawn in the wrong colours.
void WarnOfInk(const formats::Bitmap& mask, const std::string& input, const std::string& file_name,
               std::vector<std::string>& warnings) {
  const auto marked = static_cast<double>(std::ranges::count(mask.values, 255));
  const double share = marked / static_cast<double>(mask.values.size());
  if (share > 0 && share <= 0.9) return;
  warnings.push_back(
      fmt::format("{} marks {:.0f}% of the world as {}: dark and strongly coloured "
                  "pixels count, and light or transparent ones do not",
                  file_name, 100 * share, input));
}

}  // namespace

InputFile ParseInput(const Program& program, const std::string& input, std::string bytes,
                     const std::string& file_name, const std::string& path) {
  const auto given = std::make_shared<GivenInput>();
  const auto name_it = [&] {
    given->source.set_name(input);
    given->source.set_file_name(file_name);
    given->source.set_path(path);
  };
  if (input == kAgentsInput) {
    name_it();
    return ParseAgents(program, std::move(bytes), given);
  }
  const v1::Input& declared = GetInput(program.description(), input);
  const bool mask = declared.type() == v1::Input::TYPE_MASK;
  InputFile file;
  if (mask && !formats::LooksLikeImage(bytes, file_name)) {
    *given = ParsePoints(std::move(bytes), file_name, file.warnings);
  } else {
    *given = DecodeInput(declared, std::move(bytes), file_name);
    if (mask) WarnOfInk(given->bitmap, input, file_name, file.warnings);
  }
  name_it();
  file.apply = [given](Simulation& simulation, gpu::CommandList& commands) {
    simulation.WriteInput(*given, commands);
  };
  return file;
}

}  // namespace throng::engine
