#include "client/viewer/link/calls.h"

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <random>
#include <stdexcept>

#include "client/lib/calls/graphml_file.h"
#include "client/lib/calls/model_folder.h"
#include "client/lib/calls/model_parts.h"
#include "client/lib/calls/model_watcher.h"
#include "client/lib/calls/saving.h"
#include "client/lib/calls/scoped_simulation.h"
#include "client/lib/calls/simulation_source.h"
#include "client/lib/calls/state_tables.h"
#include "client/lib/calls/upload.h"
#include "client/lib/files/format_check.h"
#include "client/lib/files/input_file.h"
#include "client/lib/files/paths.h"
#include "client/lib/remote.h"
#include "client/viewer/logic/darkroom.h"
#include "client/viewer/logic/parameters.h"

namespace throng::viewer::calls {
namespace {

namespace fs = std::filesystem;
using client::Named;
using client::Stub;
using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds kAwaitTime(900);

// A preview shows this much of the model's own time, unless the device is too slow for that.
constexpr double kPreviewSeconds = 6;
constexpr double kPreviewLeaseSeconds = 20;
constexpr uint64_t kFirstStride = 4;
constexpr uint64_t kLongestStride = 64;
// An exposure does its steps again, so only a preview's last picture has one, over at most this
// share of the run.
constexpr double kMostExposed = 1.0 / 3;

client::Warn AppendTo(std::string& lines) {
  return [&lines](const std::string& line) { lines += (lines.empty() ? "" : "\n") + line; };
}

Origin OriginOf(const Remote& remote, const Opening& source, const v1::Simulation& opened) {
  Origin origin{.source = source, .opened = opened};
  const fs::path path = fs::absolute(source.name).lexically_normal();
  origin.source.name = path.string();
  if (fs::is_directory(path) || path.filename() == client::kManifestName) return origin;

  const std::string extension = client::ExtensionOf(source.name);
  origin.saved_state = extension != ".toml" && extension != ".png";
  if (origin.saved_state || !fs::is_regular_file(path)) return origin;
  client::InputFile file(source.name);
  const v1::Scene scene = client::ParseScene(remote, file);
  for (const v1::Keyframe& keyframe : scene.keyframes()) {
    for (const auto& entry : keyframe.params()) origin.animated.insert(NameOfKey(entry.first));
  }
  return origin;
}

std::string RenderPng(const Remote& remote, const std::string& name, const v1::View& view,
                      uint32_t shutter) {
  auto request = Named<v1::RenderImageRequest>(name);
  *request.mutable_view() = view;
  request.set_shutter(shutter);
  client::ResponseStream pieces(remote, &Stub::RenderImage, request);
  std::string png;
  while (const auto piece = pieces.Next()) png += piece->data();
  return png;
}

double ShutterOf(const v1::Model& model, const v1::Simulation& simulation) {
  const v1::Parameter* shutter = FindParameter(model, kShutter);
  if (shutter == nullptr || !client::IsDarkrooms(*shutter)) return 0;
  return simulation.params().at(kShutter).number_value();
}

Agent AgentIn(const v1::GetAgentResponse& found) {
  return {.kind = found.kind(),
          .id = found.id(),
          .values = {found.values().begin(), found.values().end()},
          .x = found.x(),
          .y = found.y()};
}

}  // namespace

void AwaitServer(const Remote& remote) {
  client::CallContext context(remote.stop());
  context.set_wait_for_ready(true);
  context.set_deadline(std::chrono::system_clock::now() + kAwaitTime);
  v1::GetServerInfoResponse ignored;
  remote.connection().stub().GetServerInfo(&context, {}, &ignored);
}

Server Greet(const Remote& remote, const Destination& destination) {
  const v1::GetServerInfoResponse server = remote.Call(&Stub::GetServerInfo, {});
  const v1::ListModelsResponse listing = remote.Call(&Stub::ListModels, {});
  if (listing.models().empty()) throw std::runtime_error(destination.title() + " has no models");
  return {.destination = destination,
          .info = server.info(),
          .watch_only = server.watch_only(),
          .models = {listing.models().begin(), listing.models().end()}};
}

std::vector<v1::Simulation> List(const Remote& remote) {
  const v1::ListSimulationsResponse listing = remote.Call(&Stub::ListSimulations, {});
  return {listing.simulations().begin(), listing.simulations().end()};
}

Described Describe(const Remote& remote, const std::string& name) {
  return {remote.Call(&Stub::GetSimulation, Named<v1::GetSimulationRequest>(name)).simulation(),
          remote.GetModelOf(name)};
}

Started Start(const Remote& remote, const Opening& source, const std::string& name) {
  client::Source wanted{
      .location = source.name, .seed = source.seed, .assignments = source.assignments};
  if (!source.preset.empty()) wanted.preset = source.preset;
  Started started;
  const client::Placement placement{.name = name,
                                    .checked = client::ModelFolderAt(source.name).has_value()};
  client::OpenedSource opened(remote, wanted, placement, AppendTo(started.warnings));
  started.simulation = opened.start();
  if (!client::NamesModel(remote, source.name))
    started.origin = OriginOf(remote, source, opened.start());
  opened.Keep();
  return started;
}

void Restore(const Remote& remote, const Described& lost, const std::optional<Origin>& origin) {
  const v1::Simulation& last = lost.simulation;
  if (!origin) {
    if (!last.extras().empty()) {
      throw std::runtime_error("it had a model, inputs or keyframes from elsewhere");
    }
    auto request = Named<v1::CreateSimulationRequest>(last.name());
    v1::Scene& scene = *request.mutable_scene();
    scene.set_model(last.model());
    scene.set_preset(last.preset());
    scene.set_seed(last.seed());
    *scene.mutable_params() = last.params();
    remote.Call(&Stub::CreateSimulation, request);
    return;
  }

  Opening source = origin->source;
  if (!origin->saved_state) source.seed = last.seed();
  Start(remote, source, last.name());
  auto request = Named<v1::SetParametersRequest>(last.name());
  v1::ParameterChange& change = *request.mutable_change();
  for (const auto& [key, value] : ChangedSince(lost.model, last, *origin)) {
    (*change.mutable_params())[key] = value;
    if (NeedsReset(lost.model, key)) change.set_reset(true);
  }
  if (!change.params().empty()) remote.Call(&Stub::SetParameters, request);
}

void Delete(const Remote& remote, const std::string& name) {
  remote.Call(&Stub::DeleteSimulation, Named<v1::DeleteSimulationRequest>(name));
}

void Play(const Remote& remote, const std::string& name, std::optional<double> rate) {
  auto request = Named<v1::PlayRequest>(name);
  if (rate) request.set_rate(*rate);
  remote.Call(&Stub::Play, request);
}

void Pause(const Remote& remote, const std::string& name) {
  remote.Call(&Stub::Pause, Named<v1::PauseRequest>(name));
}

void Step(const Remote& remote, const std::string& name, uint64_t steps) {
  auto request = Named<v1::StepRequest>(name);
  request.set_steps(steps);
  remote.Call(&Stub::Step, request);
}

void Mutate(const Remote& remote, const std::string& name) {
  remote.Call(&Stub::Mutate, Named<v1::MutateRequest>(name));
}

void ApplyPreset(const Remote& remote, const std::string& name, const std::string& preset) {
  auto request = Named<v1::SetParametersRequest>(name);
  request.mutable_change()->set_preset(preset);
  request.mutable_change()->set_reset(true);
  remote.Call(&Stub::SetParameters, request);
}

Agent GetAgent(const Remote& remote, const std::string& name, const v1::View& view,
               const std::string& kind, uint32_t id) {
  auto request = Named<v1::GetAgentRequest>(name);
  *request.mutable_view() = view;
  request.set_kind(kind);
  request.set_id(id);
  return AgentIn(remote.Call(&Stub::GetAgent, request));
}

Agent PickAgent(const Remote& remote, const std::string& name, const v1::View& view, double x,
                double y) {
  auto request = Named<v1::GetAgentRequest>(name);
  *request.mutable_view() = view;
  request.set_x(x);
  request.set_y(y);
  return AgentIn(remote.Call(&Stub::GetAgent, request));
}

void SaveScene(const Remote& remote, const std::string& name,
               const std::optional<v1::Camera>& camera, const std::string& path) {
  client::RefuseOtherFormats(path, "a scene", {".toml"});
  auto request = Named<v1::SaveSceneRequest>(name);
  if (camera) *request.mutable_camera() = *camera;
  client::OutputFile file(path);
  client::WriteScene(remote, request, file);
  file.Commit();
}

void SaveCheckpoint(const Remote& remote, const std::string& name, const std::string& path) {
  client::RefuseOtherFormats(path, "a checkpoint", {".throng"});
  client::OutputFile file(path);
  client::WriteCheckpoint(remote, name, file);
  file.Commit();
}

void SaveRecording(const Remote& remote, const std::string& name, const std::string& path) {
  client::RefuseOtherFormats(path, "a recording", {".throng"});
  client::OutputFile file(path);
  client::WriteRecording(remote, name, file);
  file.Commit();
}

void SaveAgents(const Remote& remote, const std::string& name, const std::string& kind,
                const std::string& path) {
  const auto file = client::OpenAgentsTable(path, kind);
  file->Fill(remote, name);
  file->Commit();
}

void SaveLinks(const Remote& remote, const std::string& name, const std::string& links,
               const std::string& path) {
  const auto file = client::ExtensionOf(path) == ".graphml"
                        ? client::OpenGraphMl(path, remote.GetModelOf(name), links)
                        : client::OpenEdgeList(path, links);
  file->Fill(remote, name);
  file->Commit();
}

void SavePicture(const Remote& remote, const std::string& name, const v1::View& view,
                 const client::PictureOptions& options, const std::string& path) {
  client::OutputFile file(path);
  client::WritePicture(remote, name, view, options, file);
  file.Commit();
}

bool Preview(const Remote& remote, const v1::Model& model, const std::string& preset,
             const v1::View& view, std::chrono::seconds patience,
             const std::function<bool(const std::string&)>& develop) {
  auto request =
      Named<v1::CreateSimulationRequest>(kThumbnailPrefix + std::to_string(std::random_device()()));
  request.mutable_scene()->set_model(model.name());
  request.mutable_scene()->set_preset(preset);
  request.set_lease_seconds(kPreviewLeaseSeconds);
  const client::ScopedSimulation simulation(remote, request);

  const Clock::time_point deadline = Clock::now() + patience;
  const auto wanted = static_cast<uint64_t>(std::max(1.0, model.rate() * kPreviewSeconds));
  uint64_t done = 0;
  while (done < wanted && Clock::now() < deadline) {
    const uint64_t stride = std::min(std::min(done + kFirstStride, kLongestStride), wanted - done);
    Step(remote, simulation.name(), stride);
    done += stride;
    if (!develop(RenderPng(remote, simulation.name(), view, 0))) return false;
  }
  const auto shutter =
      static_cast<uint32_t>(std::min(ShutterOf(model, simulation.initial()), done * kMostExposed));
  if (shutter > 0) develop(RenderPng(remote, simulation.name(), view, shutter));
  return 2 * done >= wanted;
}

}  // namespace throng::viewer::calls
