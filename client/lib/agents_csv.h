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

  // Adds a row for each of the simulation's present agents. After a CallError, a call at the same
  // step adds the rest.
  Snapshot Append(const Remote& remote, const std::string& simulation);

 private:
  void WriteHeader(const v1::ReadAgentsResponse& chunk);
  // Takes the number of rows that came before the chunk, and returns that with its own.
  std::uint64_t WriteRows(const v1::ReadAgentsResponse& chunk, std::uint64_t before);

  OutputFile& file_;
  Layout layout_;
  bool has_header_ = false;
  // Of an unfinished Append.
  std::uint64_t rows_written_ = 0;
};

}  // namespace throng::client
