#include "client/lib/calls/state_tables.h"

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "client/lib/table/open_table.h"

namespace throng::client {
namespace {

class StateTable : public StateFile {
 public:
  enum class Content { kAgents, kTrajectory, kLinks };

  StateTable(const std::string& path, Content content, std::string part)
      : table_(OpenTable(path)), content_(content), part_(std::move(part)) {}

  Snapshot Fill(const Remote& remote, const std::string& simulation) override {
    const auto download = content_ == Content::kLinks ? DownloadLinks : DownloadAgents;
    std::uint64_t received = 0;
    const Snapshot snapshot = download(remote, simulation, part_, [&](const RowPiece& piece) {
      Append(piece, std::min<std::uint64_t>(piece.count, rows_written_ - received));
      received += piece.count;
      rows_written_ = std::max(rows_written_, received);
    });
    rows_written_ = 0;
    table_->MarkWhole();
    return snapshot;
  }

  void Commit() override { table_->Commit(); }
  std::string KeepPartial() override { return table_->KeepPartial(); }

 private:
  void Append(RowPiece piece, std::size_t skipped) {
    for (std::size_t i = 0; i < piece.rows.size(); ++i) {
      piece.rows[i].remove_prefix(skipped * piece.columns[i].cell_bytes());
    }
    std::vector<std::uint64_t> steps;
    if (content_ == Content::kTrajectory) {
      // An archive cannot hold two columns of one name.
      for (TableColumn& column : piece.columns) {
        if (column.name == "step") column.name = "field.step";
      }
      steps.assign(piece.count - skipped, piece.step);
      piece.columns.insert(piece.columns.begin(), {"step", TableColumn::Type::kUint64});
      piece.rows.emplace(piece.rows.begin(), reinterpret_cast<const char*>(steps.data()),
                         steps.size() * sizeof(std::uint64_t));
    }
    table_->Append(piece.columns, piece.rows);
  }

  std::unique_ptr<TableWriter> table_;
  Content content_;
  std::string part_;
  // Of an unfinished Fill.
  std::uint64_t rows_written_ = 0;
};

}  // namespace

std::unique_ptr<StateFile> OpenAgentsTable(const std::string& path, const std::string& kind) {
  return std::make_unique<StateTable>(path, StateTable::Content::kAgents, kind);
}

std::unique_ptr<StateFile> OpenTrajectoryTable(const std::string& path, const std::string& kind) {
  return std::make_unique<StateTable>(path, StateTable::Content::kTrajectory, kind);
}

std::unique_ptr<StateFile> OpenEdgeList(const std::string& path, const std::string& links) {
  return std::make_unique<StateTable>(path, StateTable::Content::kLinks, links);
}

}  // namespace throng::client
