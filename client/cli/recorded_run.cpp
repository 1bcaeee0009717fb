// A run's steps, and what is recorded along the way.
#include "client/cli/recorded_run.h"

#include <algorithm>
#include <stdexcept>

#include "client/cli/progress.h"
#include "client/cli/view_options.h"
#include "client/lib/calls/saving.h"

namespace throng::cli {
namespace {

// Whether the simulation is out of reach, so that the failure is not just one output's.
bool EndsRun(const std::exception& error) {
  const auto* call = dynamic_cast<const client::CallError*>(&error);
  return call != nullptr && (call->code() == grpc::UNAVAILABLE || call->code() == grpc::CANCELLED ||
                             call->code() == grpc::NOT_FOUND);
}

}  // namespace

RecordedRun::RecordedRun(const Remote& remote, client::OpenedSource& source, const v1::Model& model,
                         const std::string& until, const OutputOptions& options,
                         RunOutputs& outputs)
    : remote_(remote),
      source_(source),
      outputs_(outputs),
      view_(MakeView(options.view)),
      still_options_(StillOptions(options.view, options.image.value_or(""))),
      every_(options.every.value_or(1)),
      skip_(options.skip.value_or(0)),
      reconnector_(ReconnectorFor(remote, source.simulation())),
      stepper_(remote, source, until),
      latest_(source.start()) {
  // The server refuses a bad condition even if there are no steps to do.
  if (!until.empty()) reconnector_.Persist([this] { stepper_.AdvanceTo(0, {}); });
  if (outputs.stats) stats_.emplace(model, *outputs.stats);
  if (outputs.video) {
    video_.emplace(remote, source.name(), view_, options.view.picture, *options.video,
                   *outputs.video);
  }
}

v1::Simulation RecordedRun::Perform(std::uint64_t steps) {
  const std::string& name = source_.name();
  reconnector_.Persist([&] {
    if (video_) video_->Check();
    if (outputs_.image == nullptr) return;
    const v1::ImageFormat format = client::PictureFormatOf(outputs_.image->path(), still_options_);
    client::CheckPicture(remote_, client::PictureRequest(name, view_, still_options_, format));
  });
  try {
    const Progress progress(remote_, name, steps, source_.start().model());
    if (skip_ > 0) Skip();
    // The stream of stats goes by step numbers, which a reset takes back.
    if (!outputs_.trajectories.empty() || video_ || (stats_ && source_.start().may_reset())) {
      AdvanceWithStops(steps);
    } else {
      stats_ ? AdvanceWithStats(steps) : AdvanceAtOnce(steps);
    }
    // Nobody knew that this step would be the last, so it may lack its hash.
    if (until_met() && latest_.hash().empty()) AdvanceAtOnce(stepper_.done());
    stepped_ = true;
    Finish();
  } catch (const std::exception& error) {
    Salvage(error);
  }
  const std::string trouble = outputs_.DescribeTrouble("");
  if (!trouble.empty())
    throw std::runtime_error(trouble + (outputs_.LacksState() ? LeaveOnServer() : ""));
  return latest_;
}

void RecordedRun::Skip() {
  reconnector_.Persist([&] { latest_ = stepper_.AdvanceTo(skip_, {}); });
  // The condition may hold sooner, and the last step is always recorded.
  skip_ = stepper_.done();
}

void RecordedRun::AdvanceAtOnce(std::uint64_t steps) {
  reconnector_.Persist([&] { latest_ = stepper_.AdvanceTo(steps, {.stats = true, .hash = true}); });
}

void RecordedRun::AdvanceWithStats(std::uint64_t steps) {
  recorder_.emplace(latest_, every_,
                    [this](const v1::StatsRow& row) { WriteStats(row.step(), row.stats()); });
  const std::uint64_t first_step = source_.start().step();
  std::uint64_t done = skip_;
  do {
    done += std::min(steps - done, every_ * client::StatsRecorder::kMostRowsAtOnce);
    const auto advance = [&] {
      latest_ = stepper_.AdvanceTo(done, {.stats = true, .hash = done == steps});
      if (latest_.step() == first_step + stepper_.done()) return latest_.step();
      throw std::runtime_error(
          "another client stepped or reset the simulation while it was recorded");
    };
    reconnector_.Persist([&] { recorder_->RecordTo(remote_, first_step + done, advance); });
  } while (done < steps && !until_met() && !outputs_.AllFailed());
  if ((stepper_.done() - skip_) % every_ != 0) WriteStats(latest_.step(), latest_.stats());
}

void RecordedRun::AdvanceWithStops(std::uint64_t steps) {
  for (std::uint64_t done = skip_; !outputs_.AllFailed(); done += std::min(every_, steps - done)) {
    const bool last = done == steps;
    reconnector_.Persist(
        [&] { latest_ = stepper_.AdvanceTo(done, {.stats = last || stats_, .hash = last}); });
    WriteStats(latest_.step(), latest_.stats());
    for (client::StateFile* file : outputs_.trajectories) {
      Fill(file, [&] { file->Fill(remote_, source_.name()); });
    }
    Fill(outputs_.video, [&] { video_->Capture(); });
    if (last || until_met()) return;
  }
}

// Unlike Fill, it goes on after Ctrl-C.
void RecordedRun::WriteStats(std::uint64_t step,
                             const google::protobuf::Map<std::string, double>& stats) {
  if (!outputs_.IsOpen(outputs_.stats)) return;
  try {
    stats_->Append(step, stats);
  } catch (const std::runtime_error& error) {
    outputs_.Fail(outputs_.stats, error.what());
  }
}

void RecordedRun::Fill(const client::Output* output, const std::function<void()>& write) {
  if (!outputs_.IsOpen(output)) return;
  try {
    reconnector_.Persist(write);
  } catch (const std::exception& error) {
    if (remote_.stop().stop_requested() || EndsRun(error)) throw;
    outputs_.Fail(output, error.what());
  }
}

}  // namespace throng::cli
