#include "server/tables/edge_list.h"
#include "tests/fuzz/fuzz.h"

namespace throng::fuzz {
namespace {

void Parse(const std::string& bytes) {
  v1::Reading reading;
  if (bytes.size() % 8 == 1) reading.mutable_columns()->insert({{"source", "2"}, {"weight", ""}});
  const formats::CsvTable table = formats::ReadEdgeList(
      bytes, "fuzz", {{"weight"}, {"open", true, false, v1::DATA_TYPE_BOOL}}, reading, 1 << 20);
  for (const formats::CsvTable::Column& column : table.columns) {
    if (column.values.size() != table.columns.at(1).values.size()) std::abort();
  }
}

}  // namespace
}  // namespace throng::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  return throng::fuzz::Try(throng::fuzz::Parse, data, size);
}
