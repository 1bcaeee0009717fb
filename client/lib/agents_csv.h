#pragma once

// Agents between CSV files and simulations.

#include <cstdint>
#include <string>
#include <utility>

#include "client/lib/csv_table.h"
#include "client/lib/output_file.h"
#include "client/lib/remote.h"

namespace throng::client {

// Reads the columns that this model's agents have. Throws InputError.
CsvTable ReadAgentsCsv(const std::string& path, const v1::Model& model);

// Replaces a simulation's agents. Throws CallError, with the file's line and column when the server
// refuses a value.
v1::Simulation UploadAgents(const Remote& remote, const std::string& simulation,
                            const CsvTable& agents);

// Writes agents as they arrive, with floats that read back exactly.
class AgentsCsvWriter {
 public:
  // A trajectory has the step in front of each row.
  enum class Layout { kAgents, kTrajectory };

  struct Snapshot {
    std::uint64_t step = 0;
    std::uint64_t agents = 0;
  };

  AgentsCsvWriter(std::string path, Layout layout) : file_(std::move(path)), layout_(layout) {}

  // Adds a row for each of the simulation's present agents.
  Snapshot Append(const Remote& remote, const std::string& simulation);
  void Commit() { file_.Commit(); }

 private:
  void WriteHeader(const v1::ReadAgentsResponse& chunk);
  void WriteRows(const v1::ReadAgentsResponse& chunk);

  OutputFile file_;
  Layout layout_;
  bool has_header_ = false;
};

}  // namespace throng::client
