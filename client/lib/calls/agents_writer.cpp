#include "client/lib/calls/agents_writer.h"

#include <algorithm>
#include <stdexcept>
#include <string_view>
#include <vector>

namespace throng::client {

AgentsWriter::Snapshot AgentsWriter::Append(const Remote& remote, const std::string& simulation) {
  Snapshot snapshot;
  std::uint64_t rows = 0;
  ResponseStream stream(remote, &Stub::ReadAgents, Named<v1::ReadAgentsRequest>(simulation));
  while (const auto chunk = stream.Next()) {
    if (chunk->columns().empty())
      throw std::runtime_error("the server sent agents without columns");
    rows = WriteRows(*chunk, rows);
    snapshot = {.step = chunk->step(), .agents = chunk->total()};
  }
  rows_written_ = 0;
  table_.MarkWhole();
  return snapshot;
}

std::uint64_t AgentsWriter::WriteRows(const v1::ReadAgentsResponse& chunk, std::uint64_t before) {
  using Type = TableColumn::Type;
  constexpr std::size_t kCellBytes = sizeof(std::uint32_t);
  const std::size_t count = chunk.columns(0).values().size() / kCellBytes;
  const std::size_t skipped = std::min<std::uint64_t>(count, rows_written_ - before);

  std::vector<TableColumn> columns;
  TableRows rows;
  std::vector<std::uint64_t> steps;
  if (layout_ == Layout::kTrajectory) {
    steps.assign(count - skipped, chunk.step());
    columns.push_back({"step", Type::kUint64});
    rows.emplace_back(reinterpret_cast<const char*>(steps.data()),
                      steps.size() * sizeof(std::uint64_t));
  }
  for (const v1::Column& column : chunk.columns()) {
    const std::string_view cells = column.values();
    columns.push_back({column.name(), column.integer() ? Type::kUint32 : Type::kFloat});
    rows.push_back(cells.substr(std::min(cells.size(), skipped * kCellBytes)));
  }
  table_.Append(columns, rows);
  rows_written_ = std::max(rows_written_, before + count);
  return before + count;
}

}  // namespace throng::client
