#include "client/lib/agents_csv.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cstring>
#include <stdexcept>
#include <string_view>
#include <vector>

namespace throng::client {
namespace {

static_assert(std::endian::native == std::endian::little, "columns are copied as they lie");

constexpr std::size_t kValueBytes = sizeof(std::uint32_t);
// Well under gRPC's limit of 4 MiB a message.
constexpr std::size_t kChunkBytes = 1 << 20;

v1::WriteAgentsRequest MakeChunk(const std::string& simulation, const CsvTable& agents,
                                 std::size_t first_row, std::size_t rows) {
  auto chunk = Named<v1::WriteAgentsRequest>(simulation);
  for (const CsvTable::Column& source : agents.columns) {
    v1::Column& column = *chunk.add_columns();
    column.set_name(source.spec.name);
    column.set_integer(source.spec.integer);
    column.set_values(&source.values[first_row], rows * kValueBytes);
  }
  return chunk;
}

std::string_view FindTrailer(const grpc::ClientContext& context, const char* key) {
  const auto& trailers = context.GetServerTrailingMetadata();
  const auto found = trailers.find(key);
  if (found == trailers.end()) return {};
  return {found->second.data(), found->second.size()};
}

// Where in the file the value lies that the server refused; only the path if it names none.
std::string LocateRefusal(const grpc::ClientContext& context, const CsvTable& agents) {
  const std::string_view row_text = FindTrailer(context, "throng-row");
  std::size_t row = agents.lines.size();
  std::from_chars(row_text.data(), row_text.data() + row_text.size(), row);
  return agents.Locate(row, FindTrailer(context, "throng-column"));
}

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

CsvTable ReadAgentsCsv(const std::string& path, const v1::Model& model) {
  std::vector<ColumnSpec> columns = {{.name = "id", .integer = true}};
  for (const v1::Field& field : model.fields()) {
    if (field.role() != v1::ROLE_UNSPECIFIED) continue;
    for (const std::string& name : field.columns()) {
      columns.push_back({.name = name, .integer = field.type() == v1::DATA_TYPE_UINT});
    }
  }
  return ReadCsvTable(path, columns);
}

v1::Simulation UploadAgents(const Remote& remote, const std::string& simulation,
                            const CsvTable& agents) {
  CallContext context(remote.stop());
  v1::WriteAgentsResponse response;
  const auto writer = remote.connection().stub().WriteAgents(&context, &response);
  const std::size_t total = agents.lines.size();
  const std::size_t chunk_rows = kChunkBytes / (agents.columns.size() * kValueBytes);
  for (std::size_t row = 0; row < total; row += chunk_rows) {
    // A write fails when the call has ended, and Finish says why.
    if (!writer->Write(MakeChunk(simulation, agents, row, std::min(chunk_rows, total - row))))
      break;
  }
  writer->WritesDone();

  const grpc::Status status = writer->Finish();
  if (status.error_code() == grpc::StatusCode::INVALID_ARGUMENT) {
    throw CallError(status.error_code(),
                    fmt::format("{}: {}", LocateRefusal(context, agents), status.error_message()));
  }
  remote.connection().Check(status);
  return response.simulation();
}

AgentsCsvWriter::Snapshot AgentsCsvWriter::Append(const Remote& remote,
                                                  const std::string& simulation) {
  Snapshot snapshot;
  ResponseStream stream(remote, &Stub::ReadAgents, Named<v1::ReadAgentsRequest>(simulation));
  while (const auto chunk = stream.Next()) {
    if (chunk->columns().empty())
      throw std::runtime_error("the server sent agents without columns");
    if (!std::exchange(has_header_, true)) WriteHeader(*chunk);
    WriteRows(*chunk);
    snapshot = {.step = chunk->step(), .agents = chunk->total()};
  }
  return snapshot;
}

void AgentsCsvWriter::WriteHeader(const v1::ReadAgentsResponse& chunk) {
  std::string header = layout_ == Layout::kTrajectory ? "step," : "";
  for (const v1::Column& column : chunk.columns()) header += column.name() + ',';
  header.back() = '\n';
  file_.Write(header);
}

void AgentsCsvWriter::WriteRows(const v1::ReadAgentsResponse& chunk) {
  const std::size_t column_bytes = chunk.columns(0).values().size();
  for (const v1::Column& column : chunk.columns()) {
    if (column.values().size() != column_bytes) {
      throw std::runtime_error("the server sent columns of different lengths");
    }
  }
  const std::string prefix = layout_ == Layout::kTrajectory ? fmt::format("{},", chunk.step()) : "";
  std::string text;
  for (std::size_t row = 0; row < column_bytes / kValueBytes; ++row) {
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
}

}  // namespace throng::client
