#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "client/cli/commands.h"
#include "client/cli/connect.h"
#include "client/cli/json_output.h"
#include "client/cli/simulation_report.h"
#include "client/cli/state_request.h"
#include "client/cli/text_output.h"
#include "client/cli/view_options.h"
#include "client/lib/calls/saving.h"
#include "client/lib/calls/upload.h"
#include "client/lib/files/input_error.h"

namespace throng::cli {
namespace {

using client::OutputFile;

void RefuseSharedOutput(const Context& context, const std::string& path) {
  if (context.json && client::IsStandardOutput(path)) {
    throw client::InputError("--json and the file cannot share standard output");
  }
}

// `fill` writes the file, and returns what --json is to say about it.
template <typename Fill>
void WriteFile(const Context& context, const FileOptions& options, Fill fill) {
  RefuseSharedOutput(context, options.path);
  OutputFile file(options.path);
  Json report = {{"name", options.name}, {"file", options.path}};
  report.update(fill(Connect(context), file));
  file.Commit();
  if (context.json) PrintJson(report);
}

// `rows_key` is what --json calls the number of agents or links.
void WriteState(const Context& context, const std::string& name, const StateRequest& request,
                const char* rows_key) {
  RefuseSharedOutput(context, request.path());
  const Remote remote = Connect(context);
  const std::vector<StateRequest::File> files = request.Open(remote.GetModelOf(name));
  std::vector<client::Snapshot> snapshots;
  std::uint64_t rows = 0;
  Json paths = Json::object();
  for (const StateRequest::File& file : files) {
    snapshots.push_back(file.output->Fill(remote, name));
    client::RequireSameStep(snapshots.front(), snapshots.back());
    rows += snapshots.back().rows;
    paths[file.part] = file.path;
  }
  for (const StateRequest::File& file : files) file.output->Commit();
  if (!context.json) return;
  Json report = {{"name", name}};
  report.update(files.size() == 1 ? Json{{"file", request.path()}} : Json{{"files", paths}});
  report.update({{"step", snapshots.front().step}, {rows_key, rows}});
  PrintJson(report);
}

// Saves the present, or with `history` the way there.
void SaveAs(const Context& context, const FileOptions& options, bool history) {
  WriteFile(context, options, [&](const Remote& remote, OutputFile& file) -> Json {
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
  client::PictureFormatOf(options.file.path, options.view.picture);
  WriteFile(context, options.file, [&](const Remote& remote, OutputFile& file) -> Json {
    const auto taken = client::WritePicture(remote, options.file.name, MakeView(options.view),
                                            options.view.picture, file);
    return {{"step", taken.step}, {"width", taken.width}, {"height", taken.height}};
  });
}

void Agents(const Context& context, const AgentsOptions& options) {
  WriteState(context, options.name, {StateRequest::Content::kAgents, options.path, options.kind},
             "agents");
}

void Links(const Context& context, const LinksOptions& options) {
  WriteState(context, options.name, {StateRequest::Content::kLinks, options.path, options.link_set},
             "links");
}

void Save(const Context& context, const SaveOptions& options) { SaveAs(context, options, false); }

void Record(const Context& context, const SaveOptions& options) { SaveAs(context, options, true); }

void Input(const Context& context, const InputOptions& options) {
  const auto& [input, path] = options.input;
  google::protobuf::Map<std::string, v1::Reading> readings;
  std::set<std::string> tables;
  if (!client::NamesPicture(path)) tables.insert(input);
  options.reading.LayOver(tables, /*model=*/{}, readings);
  auto request = Named<v1::WriteInputRequest>(options.name);
  request.set_input(input);
  *request.mutable_reading() = readings[input];
  client::InputFile file(path);
  ReportStatus(context, client::WriteInput(Connect(context), request, file, Warn));
}

}  // namespace throng::cli
