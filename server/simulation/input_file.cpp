#include "server/simulation/input_file.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "server/base/name_lookup.h"
#include "server/formats/unpack.h"
#include "server/inputs/given_points.h"
#include "server/pictures/picture_file.h"
#include "server/tables/csv_table.h"
#include "server/tables/edge_list.h"
#include "server/tables/number_array.h"

namespace throng::engine {
namespace {

InputFile ParseAgents(const Program& program, const v1::GivenInput& source, std::string bytes) {
  if (source.reading().fit()) {
    throw Invalid("{}: agents cannot be fitted to the world; give the world their size instead",
                  source.file_name());
  }
  const auto given = std::make_shared<GivenInput>(GivenInput{source});
  std::vector<formats::ColumnSpec> wanted;
  for (const ColumnPlace& place : ColumnsOf(program.schema().set(source.name()))) {
    wanted.push_back(
        {place.name, place.integer(), place.field->name == "position", place.integer_type()});
  }
  const auto table = std::make_shared<formats::CsvTable>(
      formats::ReadCsvTable(std::move(bytes), source.file_name(), wanted, source.reading()));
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
      return simulation.WriteInput(given, commands);
    } catch (const NoRoom& lack) {
      throw NoRoom(lack.bytes(), {lack.code(), "{}: {}", table->file_name, lack.what()});
    } catch (const CellError& cell) {
      const bool repeated = std::string_view(cell.what()).starts_with("duplicate");
      throw Invalid("{}: {}{}", table->Locate(cell.row(), cell.column()), cell.what(),
                    repeated ? ". If it is a trajectory, pick a moment by its time column" : "");
    } catch (const Error& error) {
      throw Error(error.code(), "{}: {}", table->file_name, error.what());
    }
  };
  return {apply, table->warnings};
}

// For an input whose errors name the file themselves, unless it is too large.
Edit Giving(const std::shared_ptr<const GivenInput>& given) {
  return [given](Simulation& simulation, gpu::CommandList& commands) {
    const std::string& file_name = given->source.file_name();
    try {
      return simulation.WriteInput(given, commands);
    } catch (const NoRoom& lack) {
      throw NoRoom(lack.bytes(), {lack.code(), "{}: {}", file_name, lack.what()});
    } catch (const Error& error) {
      if (std::string_view(error.what()).starts_with(file_name)) throw;
      throw Error(error.code(), "{}: {}", file_name, error.what());
    }
  };
}

InputFile ParseLinks(const Program& program, const v1::GivenInput& source, std::string bytes) {
  const model::LinkSet& set = program.schema().link_set(source.name());
  std::vector<formats::ColumnSpec> values;
  for (const ColumnPlace& place : ColumnsOf(set)) {
    if (place.name == "source" || place.name == "target") continue;
    values.push_back({place.name, place.integer(), false, place.integer_type()});
  }
  const auto table = std::make_shared<formats::CsvTable>(
      formats::ReadEdgeList(std::move(bytes), source.file_name(), values, source.reading(),
                            program.limits.upload_mib << 20));
  Columns columns;
  for (formats::CsvTable::Column& read : table->columns) {
    v1::Column& column = *columns.Add();
    column.set_name(read.spec.name);
    column.set_integer(read.spec.integer);
    column.set_integer_type(read.spec.integer_type);
    column.set_values(reinterpret_cast<const char*>(read.values.data()), 4 * read.values.size());
    read.values = std::vector<std::uint32_t>();
  }
  const auto given = std::make_shared<GivenInput>(GivenInput{source});
  given->locate = [table](std::size_t row, std::string_view column) {
    return table->Locate(row, column);
  };
  InputFile file{Giving(given), table->warnings};
  try {
    given->links = std::make_shared<LinkList>(set, columns, given->locate, file.warnings);
  } catch (const CellError& cell) {
    throw Invalid("{}: {}", given->locate(cell.row(), cell.column()), cell.what());
  }
  for (const std::string& name : given->links->names()) given->source.add_columns(name);
  given->source.set_file_bytes(given->contents().size());
  return file;
}

InputFile ParseNumbers(const Program& program, const v1::GivenInput& source, std::string bytes) {
  const v1::DataType type = ArrayFor(program.schema(), source.name()).type;
  const formats::NumberArray numbers = formats::ReadNumberArray(
      std::move(bytes), source.file_name(), model::IsInteger(type) ? type : v1::DATA_TYPE_FLOAT,
      source.reading(), program.limits.upload_mib << 20);
  const auto given = std::make_shared<GivenInput>(GivenInput{source});
  given->file.assign(reinterpret_cast<const char*>(numbers.values.data()),
                     4 * numbers.values.size());
  given->source.set_file_bytes(given->file.size());
  given->source.mutable_shape()->Assign(numbers.shape.begin(), numbers.shape.end());
  return {Giving(given), numbers.warnings};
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

InputFile ParseInput(const Program& program, const v1::GivenInput& source, std::string bytes) {
  const std::string& file_name = source.file_name();
  const auto table = [&] {
    return formats::Unpack(std::move(bytes), file_name, program.limits.upload_mib << 20);
  };
  if (FindNamed(program.schema().sets, source.name())) return ParseAgents(program, source, table());
  if (FindNamed(program.schema().links, source.name())) {
    return ParseLinks(program, source, std::move(bytes));
  }
  const v1::Input& declared = GetInput(program.description(), source.name());
  if (declared.type() == v1::Input::TYPE_NUMBERS) {
    return ParseNumbers(program, source, std::move(bytes));
  }
  const bool mask = declared.type() == v1::Input::TYPE_MASK;
  const auto given = std::make_shared<GivenInput>();
  InputFile file;
  if (mask && !formats::LooksLikeImage(bytes, file_name)) {
    const auto list = formats::ReadPoints(table(), file_name, source.reading());
    given->source = GivenPoints(list, source.reading());
    file.warnings = list.warnings;
    if (IsFood(program.description(), source.name())) {
      file.advise = [given](const Simulation& simulation) {
        return AdviceOnSpread(given->source, simulation.sizes().world);
      };
    }
  } else {
    *given = DecodeInput(declared, std::move(bytes), file_name);
    if (mask) WarnOfInk(given->bitmap, source.name(), file_name, file.warnings);
  }
  given->source.set_name(source.name());
  given->source.set_file_name(file_name);
  given->source.set_path(source.path());
  file.apply = [given](Simulation& simulation, gpu::CommandList& commands) {
    return simulation.WriteInput(given, commands);
  };
  return file;
}

}  // namespace throng::engine
