#include "server/engine/input_file.h"

#include <memory>
#include <utility>

#include "server/base/names.h"
#include "server/formats/csv_table.h"

namespace throng::engine {
namespace {

InputFile ParseAgents(const Program& program, std::string bytes, const std::string& file_name) {
  std::vector<formats::ColumnSpec> wanted;
  for (const ColumnPlace& place : ColumnsOf(program.manifest())) {
    wanted.push_back({place.column, place.integer});
  }
  const auto table = std::make_shared<formats::CsvTable>(
      formats::ReadCsvTable(std::move(bytes), file_name, wanted));
  Columns columns;
  for (formats::CsvTable::Column& source : table->columns) {
    v1::Column& column = *columns.Add();
    column.set_name(source.spec.name);
    column.set_integer(source.spec.integer);
    column.set_values(source.values.data(), 4 * source.values.size());
    source.values = {};
  }
  const auto upload = std::make_shared<AgentUpload>();
  upload->Append(columns);

  const auto apply = [table, upload](Simulation& simulation, gpu::CommandList& commands) {
    try {
      simulation.WriteAgents(*upload, commands);
    } catch (const CellError& cell) {
      throw Invalid("{}: {}", table->Locate(cell.row(), cell.column()), cell.what());
    } catch (const Error& error) {
      throw Error(error.code(), "{}: {}", table->file_name, error.what());
    }
  };
  return {apply, table->warnings};
}

}  // namespace

InputFile ParseInput(const Program& program, const std::string& input, std::string bytes,
                     const std::string& file_name) {
  if (input != "agents") throw Invalid("{}", UnknownName("input", input, {"agents"}));
  return ParseAgents(program, std::move(bytes), file_name);
}

}  // namespace throng::engine
