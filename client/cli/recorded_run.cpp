#include "client/cli/recorded_run.h"

#include <algorithm>
#include <string>

#include "client/cli/progress.h"
#include "client/cli/views.h"
#include "client/lib/saving.h"
#include "client/lib/stats_recorder.h"

namespace throng::cli {

using Layout = client::AgentsCsvWriter::Layout;

RecordedRun::RecordedRun(const Remote& remote, const client::OpenedSource& source,
                         const v1::Model& model, const OutputOptions& options, RunOutputs& outputs)
    : remote_(remote),
      source_(source),
      outputs_(outputs),
      view_(MakeView(options.view)),
      every_(options.every.value_or(1)) {
  if (outputs.stats) stats_.emplace(model, *outputs.stats);
  if (outputs.trajectory) trajectory_.emplace(*outputs.trajectory, Layout::kTrajectory);
  if (outputs.video) video_.emplace(remote, source.name(), view_, *options.video, *outputs.video);
}

v1::Simulation RecordedRun::Perform(std::uint64_t steps) {
  if (outputs_.image) CheckCamera();
  const Progress progress(remote_, source_.name(), steps, source_.start().model());
  // The stream of stats goes by step numbers, which a reset takes back.
  const bool stops = trajectory_ || video_ || (stats_ && source_.may_reset());
  v1::Simulation last = stops ? AdvanceWithStops(steps) : AdvanceAtOnce(steps);
  WriteFinalState();
  if (video_) video_->Finish();
  return last;
}

// Only the server knows what is valid for a model, so it is asked for a single pixel.
void RecordedRun::CheckCamera() const {
  auto request = Named<v1::RenderImageRequest>(source_.name());
  request.set_format(v1::IMAGE_FORMAT_RGBA);
  *request.mutable_view() = view_;
  request.mutable_view()->set_width(1);
  request.mutable_view()->set_height(1);
  client::ResponseStream(remote_, &Stub::RenderImage, request).Next();
}

v1::Simulation RecordedRun::Step(std::uint64_t steps, bool last) const {
  auto request = Named<v1::StepRequest>(source_.name());
  request.set_steps(steps);
  request.set_include_stats(last || stats_);
  request.set_include_hash(last);
  return remote_.Call(&Stub::Step, request).simulation();
}

v1::Simulation RecordedRun::AdvanceAtOnce(std::uint64_t steps) {
  if (!stats_) return Step(steps, true);
  client::StatsRecorder recorder(remote_, source_.name(), steps, every_, *stats_);
  v1::Simulation last = Step(steps, true);
  recorder.Finish(last);
  return last;
}

v1::Simulation RecordedRun::AdvanceWithStops(std::uint64_t steps) {
  for (std::uint64_t left = steps, stride = 0;; stride = std::min(every_, left)) {
    left -= stride;
    v1::Simulation simulation = Step(stride, left == 0);
    if (stats_) stats_->Append(simulation.step(), simulation.stats());
    if (trajectory_) trajectory_->Append(remote_, source_.name());
    if (video_) video_->Capture();
    if (left == 0) return simulation;
  }
}

void RecordedRun::WriteFinalState() {
  const std::string& name = source_.name();
  if (outputs_.agents)
    client::AgentsCsvWriter(*outputs_.agents, Layout::kAgents).Append(remote_, name);
  if (outputs_.image) client::WritePicture(remote_, name, view_, *outputs_.image);
  if (outputs_.save == nullptr) return;
  if (client::NamesScene(outputs_.save->path())) {
    auto request = Named<v1::SaveSceneRequest>(name);
    request.set_history(true);
    if (view_.has_camera()) *request.mutable_camera() = view_.camera();
    client::WriteScene(remote_, request, *outputs_.save);
  } else {
    client::WriteCheckpoint(remote_, name, *outputs_.save);
  }
}

}  // namespace throng::cli
