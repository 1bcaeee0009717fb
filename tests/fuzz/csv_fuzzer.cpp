#include "server/tables/csv_table.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/readings.h"

namespace throng::fuzz {
namespace {

void Parse(const std::string& bytes) {
  const formats::CsvTable table =
      formats::ReadCsvTable(bytes, "fuzz.csv",
                            {{"id", true},
                             {"x", false, true},
                             {"y", false, true},
                             {"heading"},
                             {"species", true, false, v1::DATA_TYPE_INT},
                             {"fed", true, false, v1::DATA_TYPE_BOOL}},
                            ReadingFor(bytes));
  for (const formats::CsvTable::Column& column : table.columns) {
    if (column.values.empty() || column.values.size() != table.lines.size()) std::abort();
  }
}

}  // namespace
}  // namespace throng::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  return throng::fuzz::Try(throng::fuzz::Parse, data, size);
}
