#pragma once

// Reads a simulation's agents or links, piece by piece. Both functions throw CallError.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "client/lib/remote.h"
#include "client/lib/table/table_writer.h"

namespace throng::client {

// The next agents or links. Its cells last only for the call that is given it.
struct RowPiece {
  std::uint64_t step = 0;
  std::vector<TableColumn> columns;
  TableRows rows;
  std::size_t count = 0;
};

// What a download has given.
struct Snapshot {
  std::uint64_t step = 0;
  std::uint64_t rows = 0;
};

// It is called at least once.
using TakeRows = std::function<void(const RowPiece&)>;

// `part` names the kind or the set of links.
Snapshot DownloadAgents(const Remote& remote, const std::string& simulation,
                        const std::string& part, const TakeRows& take);
Snapshot DownloadLinks(const Remote& remote, const std::string& simulation, const std::string& part,
                       const TakeRows& take);

// For downloads that belong together. Throws std::runtime_error unless they are of one step.
void RequireSameStep(const Snapshot& first, const Snapshot& second);

}  // namespace throng::client
