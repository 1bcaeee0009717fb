#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "client/lib/output_file.h"
#include "throng/v1/model.pb.h"

namespace throng::client {

// Writes a stats CSV. The first row fixes its columns.
class StatsCsvWriter {
 public:
  // Both must outlive the writer.
  StatsCsvWriter(const v1::Model& model, OutputFile& file) : model_(model), file_(file) {}

  void Append(std::uint64_t step, const google::protobuf::Map<std::string, double>& stats);

 private:
  const v1::Model& model_;
  OutputFile& file_;
  bool has_header_ = false;
  std::vector<std::string> keys_;
};

}  // namespace throng::client
