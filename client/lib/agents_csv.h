#pragma once

#include <cstdint>
#include <string>

#include "client/lib/output_file.h"
#include "client/lib/remote.h"

namespace throng::client {

// Writes agents as they arrive, with floats that read back exactly.
class AgentsCsvWriter {
 public:
  // A trajectory has the step in front of each row.
  enum class Layout { kAgents, kTrajectory };

  struct Snapshot {
    std::uint64_t step = 0;
    std::uint64_t agents = 0;
  };

  AgentsCsvWriter(OutputFile& file, Layout layout) : file_(file), layout_(layout) {}

  // Adds a row for each of the simulation's present agents.
  Snapshot Append(const Remote& remote, const std::string& simulation);

 private:
  void WriteHeader(const v1::ReadAgentsResponse& chunk);
  void WriteRows(const v1::ReadAgentsResponse& chunk);

  OutputFile& file_;
  Layout layout_;
  bool has_header_ = false;
};

}  // namespace throng::client
