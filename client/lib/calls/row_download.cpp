#include "client/lib/calls/row_download.h"

#include <list>
#include <stdexcept>

namespace throng::client {
namespace {

TableColumn::Type CellTypeOf(const v1::Column& column) {
  using Type = TableColumn::Type;
  if (!column.integer()) return Type::kFloat;
  if (column.integer_type() == v1::DATA_TYPE_BOOL) return Type::kBool;
  return column.integer_type() == v1::DATA_TYPE_INT ? Type::kInt32 : Type::kUint32;
}

// The API gives a bool 32 bits, and a table gives it a byte.
std::string NarrowBools(const std::string& words) {
  std::string bytes(words.size() / sizeof(std::uint32_t), '\0');
  for (std::size_t i = 0; i < bytes.size(); ++i) bytes[i] = words[i * sizeof(std::uint32_t)];
  return bytes;
}

template <typename Response>
Snapshot DownloadRows(ResponseStream<Response>& stream, const TakeRows& take) {
  Snapshot snapshot;
  while (const auto chunk = stream.Next()) {
    if (chunk->columns().empty()) throw std::runtime_error("the server sent rows without columns");
    RowPiece piece;
    piece.step = chunk->step();
    std::list<std::string> narrowed;
    for (const v1::Column& column : chunk->columns()) {
      const TableColumn::Type type = CellTypeOf(column);
      piece.columns.push_back({column.name(), type});
      piece.rows.emplace_back(type == TableColumn::Type::kBool
                                  ? narrowed.emplace_back(NarrowBools(column.values()))
                                  : column.values());
    }
    piece.count = CountRows(piece.columns, piece.rows);
    take(piece);
    snapshot = {.step = chunk->step(), .rows = chunk->total()};
  }
  return snapshot;
}

}  // namespace

Snapshot DownloadAgents(const Remote& remote, const std::string& simulation,
                        const std::string& part, const TakeRows& take) {
  auto request = Named<v1::ReadAgentsRequest>(simulation);
  request.set_kind(part);
  ResponseStream stream(remote, &Stub::ReadAgents, request);
  return DownloadRows(stream, take);
}

Snapshot DownloadLinks(const Remote& remote, const std::string& simulation, const std::string& part,
                       const TakeRows& take) {
  auto request = Named<v1::ReadLinksRequest>(simulation);
  request.set_links(part);
  ResponseStream stream(remote, &Stub::ReadLinks, request);
  return DownloadRows(stream, take);
}

void RequireSameStep(const Snapshot& first, const Snapshot& second) {
  if (first.step == second.step) return;
  throw std::runtime_error("the simulation moved on while it was being read; pause it first");
}

}  // namespace throng::client
