#include "client/cli/run_outputs.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <stdexcept>
#include <system_error>
#include <utility>

#include "client/cli/terminal.h"
#include "client/cli/view_options.h"
#include "client/lib/calls/saving.h"
#include "client/lib/files/input_error.h"
#include "client/lib/files/paths.h"
#include "client/lib/os/signals.h"
#include "client/lib/table/open_table.h"
#include "client/lib/video/open_video.h"

namespace throng::cli {

using client::InputError;

template <typename Opener>
auto* RunOutputs::Open(const std::optional<std::string>& path, Opener open) {
  if (path) Claim(*path);
  auto output = path ? open(*path) : nullptr;
  auto* const opened = output.get();
  if (path) entries_[opened] = {std::move(output), *path};
  return opened;
}

RunOutputs::RunOutputs(const OutputOptions& options) {
  if ((options.every || options.skip) && !options.stats_out && !options.trajectory_out &&
      !options.video) {
    throw InputError(fmt::format("{} requires --stats-out, --trajectory-out or --video",
                                 options.every ? "--every" : "--skip"));
  }
  if (options.view.IsGiven() && !options.image && !options.video) {
    throw InputError(
        "--size, --zoom, --centre, --yaw, --pitch, --roll, --follow, --shutter, --transparent, "
        "--opaque, --bits and --dpi require --image or --video");
  }
  if (options.kind && !options.agents_out && !options.trajectory_out) {
    throw InputError("--kind requires --agents-out or --trajectory-out");
  }
  if (options.image) client::PictureFormatOf(*options.image, options.view.picture);
  using enum StateRequest::Content;
  if (options.agents_out) requests_.emplace_back(kAgents, *options.agents_out, options.kind);
  if (options.trajectory_out) {
    requests_.emplace_back(kTrajectory, *options.trajectory_out, options.kind);
  }
  if (options.links_out) requests_.emplace_back(kLinks, *options.links_out, options.link_set);
  for (const StateRequest& request : requests_) Claim(request.path());
  stats = Open(options.stats_out, client::OpenTable);
  const auto open_file = [](const std::string& path) {
    return std::make_unique<client::OutputFile>(path);
  };
  image = Open(options.image, open_file);
  save = Open(options.save, open_file);
  if (options.video) {
    Claim(*options.video);
    const v1::View view = MakeView(options.view);
    auto writer = client::OpenVideo(*options.video, {.frames_per_second = options.frames_per_second,
                                                     .picture = options.view.picture,
                                                     .loop = options.loop,
                                                     .width = view.width(),
                                                     .height = view.height()});
    video = writer.get();
    entries_[video] = {std::move(writer), *options.video};
  }
}

void RunOutputs::OpenStateFiles(const v1::Model& model) {
  for (const StateRequest& request : requests_) {
    const bool recorded = request.content() == StateRequest::Content::kTrajectory;
    for (StateRequest::File& file : request.Open(model)) {
      if (file.path != request.path()) Claim(file.path);
      client::StateFile* const output = file.output.get();
      (recorded ? trajectories : last_state).push_back(output);
      entries_[output] = {std::move(file.output), file.path};
    }
  }
  // A lone output may end the process, as usual in a pipeline.
  if (entries_.size() > 1) client::os::SurviveBrokenPipes();
}

bool RunOutputs::IsOpen(const client::Output* output) const {
  return output != nullptr && !entries_.at(output).failed && !entries_.at(output).closed;
}

bool RunOutputs::AllFailed() const {
  return !entries_.empty() &&
         std::ranges::all_of(entries_, [](const auto& entry) { return entry.second.failed; });
}

bool RunOutputs::LacksState() const {
  const auto failed = [this](const client::Output* output) {
    return output != nullptr && entries_.at(output).failed;
  };
  return save != nullptr ? failed(save) : std::ranges::any_of(last_state, failed) || failed(image);
}

void RunOutputs::Fail(const client::Output* output, const std::string& reason) {
  Entry& entry = entries_.at(output);
  if (std::exchange(entry.failed, true)) return;
  const bool names_it = reason.find("cannot write") != std::string::npos;
  failures_.push_back(names_it ? reason : fmt::format("cannot write {}: {}", entry.path, reason));
  if (!AllFailed()) Remark(failures_.back() + "; the other outputs go on");
}

void RunOutputs::Commit(client::Output* output) {
  if (!IsOpen(output)) return;
  Entry& entry = entries_.at(output);
  try {
    output->Commit();
    entry.closed = true;
    if (!client::IsStandardOutput(entry.path)) kept_.push_back(entry.path);
  } catch (const std::runtime_error& error) {
    Fail(output, error.what());
  }
}

void RunOutputs::KeepPartial(client::Output* output) {
  if (output == nullptr || std::exchange(entries_.at(output).closed, true)) return;
  try {
    if (const std::string path = output->KeepPartial(); !path.empty()) kept_.push_back(path);
  } catch (const std::runtime_error& error) {
    Fail(output, error.what());
  }
}

std::string RunOutputs::DescribeTrouble(const std::string& cause) const {
  std::vector<std::string> parts = failures_;
  if (!cause.empty()) parts.insert(parts.begin(), cause);
  if (parts.empty()) return "";
  if (!kept_.empty()) parts.push_back(fmt::format("kept {}", fmt::join(kept_, ", ")));
  return fmt::format("{}", fmt::join(parts, "; "));
}

void RunOutputs::Claim(const std::string& path) {
  namespace fs = std::filesystem;
  std::error_code error;
  const fs::path identity =
      client::IsStandardOutput(path) ? "-" : fs::weakly_canonical(fs::absolute(path, error), error);
  if (error || identity == "/dev/null") return;
  if (!claimed_.insert(identity).second) {
    throw InputError(fmt::format("two outputs would both be written to {}", path));
  }
  if (!claimed_.insert(client::PartialPath(identity)).second) {
    throw InputError(fmt::format("two outputs would both be written to {} if the run were cut off",
                                 client::PartialPath(path).string()));
  }
}

}  // namespace throng::cli
