#include "client/lib/agents_csv.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cstring>
#include <stdexcept>
#include <utility>

namespace throng::client {
namespace {

static_assert(std::endian::native == std::endian::little, "columns are copied as they lie");

constexpr std::size_t kValueBytes = sizeof(std::uint32_t);

// to_chars gives the shortest text that reads back exactly.
template <typename Number>
void AppendValue(const v1::Column& column, std::size_t row, std::string& text) {
  Number value{};
  std::memcpy(&value, &column.values()[row * kValueBytes], kValueBytes);
  std::array<char, 32> digits{};
  text.append(digits.data(),
              std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr);
}

}  // namespace

AgentsCsvWriter::Snapshot AgentsCsvWriter::Append(const Remote& remote,
                                                  const std::string& simulation) {
  Snapshot snapshot;
  std::uint64_t rows = 0;
  ResponseStream stream(remote, &Stub::ReadAgents, Named<v1::ReadAgentsRequest>(simulation));
  while (const auto chunk = stream.Next()) {
    if (chunk->columns().empty())
      throw std::runtime_error("the server sent agents without columns");
    if (!std::exchange(has_header_, true)) WriteHeader(*chunk);
    rows = WriteRows(*chunk, rows);
    snapshot = {.step = chunk->step(), .agents = chunk->total()};
  }
  rows_written_ = 0;
  file_.MarkWhole();
  return snapshot;
}

void AgentsCsvWriter::WriteHeader(const v1::ReadAgentsResponse& chunk) {
  std::string header = layout_ == Layout::kTrajectory ? "step," : "";
  for (const v1::Column& column : chunk.columns()) header += column.name() + ',';
  header.back() = '\n';
  file_.Write(header);
}

std::uint64_t AgentsCsvWriter::WriteRows(const v1::ReadAgentsResponse& chunk,
                                         std::uint64_t before) {
  const std::size_t column_bytes = chunk.columns(0).values().size();
  for (const v1::Column& column : chunk.columns()) {
    if (column.values().size() != column_bytes) {
      throw std::runtime_error("the server sent columns of different lengths");
    }
  }
  const std::string prefix = layout_ == Layout::kTrajectory ? fmt::format("{},", chunk.step()) : "";
  std::string text;
  const std::size_t rows = column_bytes / kValueBytes;
  for (std::size_t row = rows_written_ - before; row < rows; ++row) {
    text += prefix;
    for (const v1::Column& column : chunk.columns()) {
      if (column.integer()) {
        AppendValue<std::uint32_t>(column, row, text);
      } else {
        AppendValue<float>(column, row, text);
      }
      text += ',';
    }
    text.back() = '\n';
  }
  file_.Write(text);
  rows_written_ = std::max(rows_written_, before + rows);
  return before + rows;
}

}  // namespace throng::client
