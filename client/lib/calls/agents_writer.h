#pragma once

#include <cstdint>
#include <string>

#include "client/lib/remote.h"
#include "client/lib/table/table_writer.h"

namespace throng::client {

// Puts agents into a table as they arrive.
class AgentsWriter {
 public:
  // A trajectory has the step in front of each row.
  enum class Layout { kAgents, kTrajectory };

  struct Snapshot {
    std::uint64_t step = 0;
    std::uint64_t agents = 0;
  };

  AgentsWriter(TableWriter& table, Layout layout) : table_(table), layout_(layout) {}

  // Adds a row for each of the simulation's present agents. After a CallError, a call at the same
  // step adds the rest.
  Snapshot Append(const Remote& remote, const std::string& simulation);

 private:
  // Takes the number of rows that came before the chunk, and returns that with its own.
  std::uint64_t WriteRows(const v1::ReadAgentsResponse& chunk, std::uint64_t before);

  TableWriter& table_;
  Layout layout_;
  // Of an unfinished Append.
  std::uint64_t rows_written_ = 0;
};

}  // namespace throng::client
