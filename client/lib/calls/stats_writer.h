#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "client/lib/table/table_writer.h"
#include "throng/v1/model.pb.h"

namespace throng::client {

// Puts stats into a table. The first row fixes its columns.
class StatsWriter {
 public:
  // Both must outlive the writer.
  StatsWriter(const v1::Model& model, TableWriter& table) : model_(model), table_(table) {}

  void Append(std::uint64_t step, const google::protobuf::Map<std::string, double>& stats);

 private:
  const v1::Model& model_;
  TableWriter& table_;
  std::vector<std::string> keys_;
  std::vector<TableColumn> columns_;
};

}  // namespace throng::client
