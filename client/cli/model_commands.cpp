// The commands for someone who is writing a model.

#include <fmt/format.h>

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <thread>
#include <utility>

#include "client/cli/commands.h"
#include "client/cli/connect.h"
#include "client/cli/json_output.h"
#include "client/cli/text_output.h"
#include "client/cli/viewer_window.h"
#include "client/lib/calls/model_folder.h"
#include "client/lib/calls/model_watcher.h"
#include "client/lib/files/input_error.h"

namespace throng::cli {
namespace {

namespace fs = std::filesystem;
using client::CallError;
using client::InputError;

constexpr std::uint32_t kTrialPictureSide = 128;
// About four times a second.
constexpr int kPollsPerQuestion = 6;

fs::path RequireFolder(const std::string& location) {
  if (const auto folder = client::ModelFolderAt(location)) return *folder;
  throw InputError(
      fmt::format("{} is not a folder with a model.toml; `throng new` makes one", location));
}

// The server knows files by their paths within the folder. With the whole path, an editor can go
// there.
std::string Located(const std::string& message, const fs::path& folder) {
  const std::string file = message.substr(0, message.find(':'));
  if (!file.ends_with(".glsl") && file != "model.toml") return message;
  return (folder / file).lexically_normal().string() + message.substr(file.size());
}

bool BlamesModel(const CallError& error) {
  return error.code() == grpc::INVALID_ARGUMENT || error.code() == grpc::RESOURCE_EXHAUSTED ||
         error.code() == grpc::FAILED_PRECONDITION;
}

// A model may name a lighter preset for a server without a GPU.
client::Source Lightened(const Remote& remote, client::Source source, const v1::Model& model) {
  if (!source.preset && remote.Call(&Stub::GetServerInfo, {}).info().device().software()) {
    source.preset = model.software_preset();
  }
  return source;
}

v1::Model Compile(const Remote& remote, const v1::ModelSource& source) {
  v1::CheckModelRequest request;
  *request.mutable_source() = source;
  return remote.Call(&Stub::CheckModel, request).model();
}

// With stats, which makes the server run those functions too and look for a mistake.
v1::Simulation Examine(const Remote& remote, const std::string& name, bool stats) {
  auto request = Named<v1::GetSimulationRequest>(name);
  request.set_include_stats(stats);
  return remote.Call(&Stub::GetSimulation, request).simulation();
}

v1::Simulation TryOut(const Remote& remote, const client::Source& source, std::uint64_t steps) {
  client::Placement placement = TemporaryPlacement(remote);
  placement.checked = true;
  const client::OpenedSource opened(remote, source, placement, Warn);
  auto step = Named<v1::StepRequest>(opened.name());
  step.set_steps(steps);
  step.set_include_stats(true);
  remote.Call(&Stub::Step, step);

  auto draw = Named<v1::RenderImageRequest>(opened.name());
  draw.set_format(v1::IMAGE_FORMAT_RGBA);
  draw.mutable_view()->set_width(kTrialPictureSide);
  draw.mutable_view()->set_height(kTrialPictureSide);
  client::ResponseStream picture(remote, &Stub::RenderImage, draw);
  while (picture.Next()) continue;
  return Examine(remote, opened.name(), /*stats=*/true);
}

// Keeps one simulation in step with a folder.
class Workshop {
 public:
  Workshop(const Context& context, const DevOptions& options)
      : context_(context),
        options_(options),
        folder_(RequireFolder(options.source.location)),
        watcher_(folder_),
        remote_(ConnectOrStart(context)) {}

  void Run() {
    Load();
    for (int polls = 1; !context_.stop.stop_requested() && !(window_ && window_->IsClosed());
         ++polls) {
      std::this_thread::sleep_for(client::ModelWatcher::kInterval);
      if (watcher_.Poll()) Persist([&] { Load(); });
      if (opened_ && polls % kPollsPerQuestion == 0) Persist([&] { ReportTrouble(); });
    }
  }

  int reloads() const { return reloads_; }

 private:
  void Persist(const std::function<void()>& work) {
    opened_ ? ReconnectorFor(remote_, opened_->simulation()).Persist(work) : work();
  }

  void Load() {
    try {
      opened_ ? Reload() : Start();
    } catch (const CallError& error) {
      if (!BlamesModel(error)) throw;
      Say(Located(error.what(), folder_));
      Say(opened_ ? "the old version runs on" : "waiting for the next save");
    }
  }

  void Start() {
    client::Placement placement = TemporaryPlacement(remote_);
    if (!options_.name.empty()) placement.name = options_.name;
    placement.checked = !options_.unchecked;
    client::Source source =
        Lightened(remote_, options_.source, Compile(remote_, watcher_.source()));
    source.location = fs::absolute(folder_).string();
    opened_.emplace(remote_, source, placement, Warn);
    Play();
    const std::string address = context_.server.value_or(remote_.connection().address());
    Say(fmt::format("running; save to reload, Ctrl-C to end. To watch: throng-viewer {} {}",
                    address, opened_->name()));
    if (!options_.no_viewer) window_ = ViewerWindow::Open(context_, address, opened_->name());
  }

  void Reload() {
    auto request = Named<v1::ReloadModelRequest>(opened_->name());
    *request.mutable_source() = watcher_.source();
    request.set_checked(!options_.unchecked);
    request.set_reset(options_.reset);
    const v1::ReloadModelResponse response = remote_.Call(&Stub::ReloadModel, request);
    ++reloads_;
    for (const std::string& warning : response.warnings()) Warn(warning);
    if (std::exchange(failed_, false)) Play();
    told_.clear();
    Say(client::DescribeReload(response));
  }

  void Play() const { remote_.Call(&Stub::Play, Named<v1::PlayRequest>(opened_->name())); }

  void ReportTrouble() {
    const v1::Simulation simulation = Examine(remote_, opened_->name(), /*stats=*/false);
    if (opened_->simulation().TakeLapse()) {
      // The server has paused it meanwhile.
      remote_.Call(&Stub::RenewLease, Named<v1::RenewLeaseRequest>(opened_->name()));
      if (playing_ && simulation.failure().empty()) Play();
    } else {
      playing_ = simulation.state() == v1::Simulation::STATE_PLAYING;
    }
    failed_ = !simulation.failure().empty();
    const std::string& trouble = failed_ ? simulation.failure() : simulation.mistake();
    if (std::exchange(told_, trouble) != trouble && !trouble.empty())
      Say(Located(trouble, folder_));
  }

  void Say(const std::string& line) const { context_.json ? Notify(line) : Print(line + "\n"); }

  const Context& context_;
  const DevOptions& options_;
  const fs::path folder_;
  client::ModelWatcher watcher_;
  const Remote remote_;
  std::optional<client::OpenedSource> opened_;
  std::unique_ptr<ViewerWindow> window_;
  std::string told_;
  bool failed_ = false;
  bool playing_ = true;
  int reloads_ = 0;
};

}  // namespace

void Check(const Context& context, const CheckOptions& options) {
  const fs::path folder = RequireFolder(options.source.location);
  const v1::ModelSource files = client::ReadModelFolder(folder);
  const Remote remote = ConnectOrStart(context);
  client::Source source = options.source;
  source.location = fs::absolute(folder).string();
  try {
    const v1::Model model = Compile(remote, files);
    const v1::Simulation tried = TryOut(remote, Lightened(remote, source, model), options.steps);
    if (!tried.mistake().empty()) throw InputError(Located(tried.mistake(), folder));
    if (context.json) {
      PrintJson({{"model", model.name()}, {"steps", options.steps}});
    } else {
      Print(fmt::format("{} compiles, and showed no mistake in {} steps and a picture\n",
                        model.name(), options.steps));
    }
  } catch (const CallError& error) {
    if (!BlamesModel(error)) throw;
    throw InputError(Located(error.what(), folder));
  }
}

void Dev(const Context& context, const DevOptions& options) {
  Workshop workshop(context, options);
  try {
    workshop.Run();
  } catch (const CallError&) {
    // Ctrl-C is how it is meant to end.
    if (!context.stop.stop_requested()) throw;
  }
  if (context.json) PrintJson({{"reloads", workshop.reloads()}});
}

}  // namespace throng::cli
