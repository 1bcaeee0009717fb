#include <memory>
#include <set>
#include <string>

#include "client/cli/commands.h"
#include "client/cli/connect.h"
#include "client/cli/json_output.h"
#include "client/cli/simulation_report.h"
#include "client/cli/text_output.h"
#include "client/cli/view_options.h"
#include "client/lib/calls/agents_writer.h"
#include "client/lib/calls/saving.h"
#include "client/lib/calls/upload.h"
#include "client/lib/files/input_error.h"
#include "client/lib/table/open_table.h"

namespace throng::cli {
namespace {

using client::OutputFile;

std::unique_ptr<OutputFile> OpenFile(const std::string& path) {
  return std::make_unique<OutputFile>(path);
}

// `fill` writes what `open` has opened, and returns what --json is to say about it.
template <typename Open, typename Fill>
void WriteFile(const Context& context, const FileOptions& options, Open open, Fill fill) {
  if (context.json && client::IsStandardOutput(options.path)) {
    throw client::InputError("--json and the file cannot share standard output");
  }
  const auto file = open(options.path);
  Json report = {{"name", options.name}, {"file", options.path}};
  report.update(fill(Connect(context), *file));
  file->Commit();
  if (context.json) PrintJson(report);
}

// Saves the present, or with `history` the way there.
void SaveAs(const Context& context, const FileOptions& options, bool history) {
  WriteFile(context, options, OpenFile, [&](const Remote& remote, OutputFile& file) -> Json {
    if (!client::NamesScene(options.path)) {
      const auto write = history ? client::WriteRecording : client::WriteCheckpoint;
      return {{"kind", history ? "recording" : "checkpoint"},
              {"step", write(remote, options.name, file)}};
    }
    auto request = Named<v1::SaveSceneRequest>(options.name);
    request.set_history(history);
    client::WriteScene(remote, request, file);
    return {{"kind", "scene"}};
  });
}

}  // namespace

void Image(const Context& context, const ImageOptions& options) {
  client::PictureFormatOf(options.file.path);
  WriteFile(context, options.file, OpenFile, [&](const Remote& remote, OutputFile& file) -> Json {
    const auto taken =
        client::WritePicture(remote, options.file.name, MakeView(options.view), file);
    return {{"step", taken.step}, {"width", taken.width}, {"height", taken.height}};
  });
}

void Agents(const Context& context, const AgentsOptions& options) {
  WriteFile(context, options, client::OpenTable,
            [&](const Remote& remote, client::TableWriter& table) -> Json {
              client::AgentsWriter writer(table, client::AgentsWriter::Layout::kAgents);
              const auto snapshot = writer.Append(remote, options.name);
              return {{"step", snapshot.step}, {"agents", snapshot.agents}};
            });
}

void Save(const Context& context, const SaveOptions& options) { SaveAs(context, options, false); }

void Record(const Context& context, const SaveOptions& options) { SaveAs(context, options, true); }

void Input(const Context& context, const InputOptions& options) {
  const auto& [input, path] = options.input;
  google::protobuf::Map<std::string, v1::Reading> readings;
  std::set<std::string> tables;
  if (!client::NamesPicture(path)) tables.insert(input);
  options.reading.LayOver(tables, readings);
  auto request = Named<v1::WriteInputRequest>(options.name);
  request.set_input(input);
  *request.mutable_reading() = readings[input];
  client::InputFile file(path);
  ReportStatus(context, client::WriteInput(Connect(context), request, file, Warn));
}

}  // namespace throng::cli
