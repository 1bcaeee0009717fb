#include "server/runtime/runner.h"

#include <algorithm>
#include <utility>

#include "server/base/counters.h"
#include "server/base/log.h"
#include "server/core/shader_check_report.h"

namespace throng::engine {
namespace {

using Event = Observer::Event;

// Short enough that frames and commands slip in at 60 a second.
constexpr Seconds kBatchTime{0.004};
// Bounds the time spent recording, during which no call is answered.
constexpr std::uint64_t kMostStepsPerBatch = 256;

}  // namespace

std::shared_ptr<Runner> Runner::Create(const std::string& name, const Archive& start, Lease lease,
                                       GpuThread& thread) {
  std::shared_ptr<Runner> runner;
  const std::shared_ptr<Lane> lane = thread.OpenLane(name);
  lane->Submit([&](Batch& batch) {
    runner.reset(new Runner(start, lease, thread, lane, batch.commands()));
    runner->WatchForFault(runner->simulation_.ReadFault(batch.commands()), batch);
  });
  return runner;
}

Runner::Runner(const Archive& start, Lease lease, GpuThread& thread, std::shared_ptr<Lane> lane,
               gpu::CommandList& commands)
    : thread_(thread),
      simulation_(start.program, start.header.scene(), commands, start.snapshot.get()),
      lane_(std::move(lane)),
      rerun_lane_(thread.OpenLane(lane_->owner())),
      replay_(start, simulation_, *lane_),
      playback_(start.program->description().rate()),
      lease_(lease) {
  simulation_.Insist(start.overrides);
  if (!start.snapshot) replay_.CheckMotion();
  if (start.header.has_rate()) playback_.Play(start.header.rate(), Clock::now());
  playback_.Pause();
}

v1::Simulation Runner::Describe() const {
  v1::Simulation description;
  simulation_.Describe(description);
  replay_.Describe(description);
  description.set_name(name());
  description.set_rate(playback_.rate());
  description.set_failure(failure_);
  description.set_reloads(reloads_);
  description.set_reload_error(reload_error_);
  description.set_mistake(warning_);
  description.set_state(State(jobs_.size()));
  if (lease_.kept()) description.set_kept_seconds(Seconds(lease_.end() - Clock::now()).count());
  return description;
}

v1::Simulation::State Runner::State(std::size_t jobs) const {
  if (failed()) return v1::Simulation::STATE_FAILED;
  if (playback_.playing()) return v1::Simulation::STATE_PLAYING;
  return jobs > 0 ? v1::Simulation::STATE_STEPPING : v1::Simulation::STATE_PAUSED;
}

void Runner::Inspect(Detail detail, const Reply<v1::Simulation>& reply) {
  detail.stats = detail.stats && !failed();
  if (!detail.stats && !detail.hash) return reply.succeed(Describe());
  const auto answer = [self = shared_from_this(), reply](v1::Simulation description) {
    description.set_mistake(self->warning_);
    description.set_failure(self->failure_);
    if (self->failed()) description.set_state(v1::Simulation::STATE_FAILED);
    reply.succeed(std::move(description));
  };
  lane_->Submit([&](Batch& batch) {
    WatchShaderChecks(batch);
    RecordDescription(detail, batch, {answer, reply.fail});
  });
}

void Runner::RecordDescription(Detail detail, Batch& batch,
                               const Reply<v1::Simulation>& reply) const {
  const auto stats = detail.stats ? simulation_.MeasureStats(batch.commands()) : nullptr;
  const auto hash = detail.hash ? simulation_.MeasureHash(batch.commands()) : nullptr;
  batch.IfDropped(reply.fail);
  batch.Then([stats, hash, description = Describe(), reply]() mutable {
    Attempt(reply.fail, [&] {
      if (stats) *description.mutable_stats() = stats();
      if (hash) description.set_hash(hash());
      reply.succeed(std::move(description));
    });
  });
}

void Runner::BakeTextures() const {
  if (simulation_.baked()) return;
  lane_->Submit([&](Batch& batch) { simulation_.Textures(batch.commands()); });
}

void Runner::Change(const std::function<void(Simulation&, Batch&)>& change) {
  lane_->Submit([&](Batch& batch) {
    Simulation changed = simulation_;
    change(changed, batch);
    // Pointer moves come by the thousand, and must not each hold a staging buffer.
    const KernelFault fault =
        batch.commands().dispatches() ? changed.ReadFault(batch.commands()) : KernelFault();
    simulation_ = std::move(changed);
    WatchForFault(fault, batch);
  });
}

void Runner::WatchForFault(KernelFault fault, Batch& batch) {
  batch.First([self = shared_from_this(), run = simulation_.run(), fault = std::move(fault)] {
    if (self->simulation_.run() != run || self->failed()) return;
    if (const std::string reason = fault.reason(); !reason.empty()) self->Fail(reason);
  });
}

void Runner::Apply(const v1::Command& asked, const Reply<v1::Simulation>& reply,
                   const Observer* sender) {
  const v1::Command command = replay_.Prepare(asked);
  const auto applied = std::make_shared<v1::Simulation>();
  Effects effects;
  Change([&](Simulation& changed, Batch& batch) {
    effects = changed.Apply(command, batch.commands());
    if (!effects.repopulated) return;
    batch.Then([applied, reply] { reply.succeed(*applied); });
    batch.IfDropped(reply.fail);
  });
  ++revision_;
  replay_.LogCommand(command, effects);
  if (command.has_pointer()) pointer_sender_ = sender;
  if (effects.reset) ForgetRun();
  if (effects.edited) AnnounceEdit();
  *applied = Describe();
  if (!effects.repopulated) reply.succeed(*applied);
}

void Runner::ForgetRun() {
  failure_.clear();
  warning_.clear();
  AbortJobs({Error::Code::kAborted, "the simulation '{}' was reset", name()});
}

ReloadReport Runner::Reload(ModelRevision revision) {
  if (failed()) revision.restart_reason = "it had failed";
  ReloadReport report;
  Change([&](Simulation& changed, Batch& batch) {
    changed = engine::Reload(simulation_, revision, batch.commands(), report);
  });
  ++reloads_;
  reload_error_.clear();
  warning_.clear();
  const bool restarted = !report.restart_reason.empty();
  replay_.LogReload(restarted);
  if (restarted) ForgetRun();
  AnnounceEdit();
  return report;
}

void Runner::ShowReloadError(std::string reason) {
  reload_error_ = std::move(reason);
  Announce(Event::kStatusChanged);
}

void Runner::WatchShaderChecks(Batch& batch) {
  if (simulation_.program()->compiler.trust() != model::TrustLevel::kChecked || !warning_.empty())
    return;
  batch.Then([self = shared_from_this(), run = simulation_.run(), reloads = reloads_,
              report = ShaderCheckReport(simulation_.definition(),
                                         simulation_.ContextFor(batch.commands()))] {
    if (self->simulation_.run() != run || self->reloads_ != reloads) return;
    self->ShowWarning(report.Describe());
  });
}

void Runner::ShowWarning(const std::string& warning) {
  if (warning.empty() || !warning_.empty() || warning == failure_) return;
  warning_ = warning;
  Announce(Event::kStatusChanged);
}

void Runner::ReleasePointerOf(const Observer* sender) {
  if (pointer_sender_ != sender) return;
  v1::Command release;
  release.mutable_pointer();
  Apply(release, {[](const auto&) {}, [](const auto&) {}});
}

void Runner::ApplyEdit(const EditSource& source, const Edit& edit) {
  Effects effects;
  Change([&](Simulation& changed, Batch& batch) { effects = edit(changed, batch.commands()); });
  if (effects.reset) {
    failure_.clear();
    warning_.clear();
  }
  replay_.LogEdit(source);
  AnnounceEdit();
}

void Runner::Save(bool recording, const Reply<Archive>& reply) {
  ThrowIfFailed();
  if (recording && !replay_.has_recording()) {
    throw Error(Error::Code::kTooLarge, "there was no memory to record the simulation '{}'",
                name());
  }
  // Steps that are still on the device may turn out to have failed.
  const auto deliver = [self = shared_from_this(), reply](Archive archive) {
    Attempt(reply.fail, [&] {
      self->ThrowIfFailed();
      reply.succeed(std::move(archive));
    });
  };
  lane_->Submit([&](Batch& batch) {
    batch.IfDropped(reply.fail);
    if (recording) return replay_.ExportRecording(batch, deliver);
    Archive archive{simulation_.program(), replay_.CheckpointHeader(),
                    simulation_.TakeSnapshot(batch.commands())};
    archive.header.set_playing(playback_.playing());
    archive.header.set_rate(playback_.rate());
    batch.Then([deliver, archive = std::move(archive)] { deliver(archive); });
  });
}

void Runner::KeepPast() {
  const std::uint64_t for_look =
      simulation_.program()->DarkroomOf(simulation_.sizes().parameters).steps_back();
  replay_.past()->KeepUp(simulation_, std::max(for_look, expected_steps_back_), step_cost_, *lane_);
}

void Runner::Play(std::optional<double> rate) {
  ThrowIfFailed();
  replay_.CheckMotion();
  playback_.Play(rate.value_or(playback_.rate()), Clock::now());
  Announce(Event::kStatusChanged);
}

void Runner::Pause() {
  playback_.Pause();
  AbortJobs({Error::Code::kAborted, "the simulation '{}' was paused at step {}", name(),
             simulation_.step()});
  Announce(Event::kStatusChanged);
}

void Runner::Step(StepJob job) {
  ThrowIfFailed();
  if (job.steps > 0) replay_.CheckMotion();
  playback_.Pause();
  jobs_.push_back(std::move(job));
  Announce(Event::kStatusChanged);
}

void Runner::End(const Error& reason) {
  AbortJobs(reason);
  for (const auto& observer : observers_.Live()) observer->OnEnd(reason);
  observers_ = {};
}

std::optional<Clock::time_point> Runner::NextStepTime() {
  const auto dropped = std::erase_if(jobs_, [](const StepJob& job) {
    if (!job.cancelled()) return false;
    job.reply.fail(Error(Error::Code::kAborted, "the call was cancelled"));
    return true;
  });
  if (dropped > 0) Announce(Event::kStatusChanged);

  // A second batch waits behind a short one, so that the device never idles. Behind a long one it
  // would gain little, and double the wait for every frame and reply.
  const bool one_by_one = !jobs_.empty() && jobs_.front().until;
  if (step_batches_ > (step_cost_ < 2 * kBatchTime && !one_by_one ? 1 : 0)) return std::nullopt;
  if (!std::ranges::all_of(observers_.Live(), &Observer::keeps_up)) return std::nullopt;
  if (!jobs_.empty()) return Clock::time_point::min();
  if (playback_.playing()) return playback_.next();
  return std::nullopt;
}

std::pair<std::uint64_t, bool> Runner::PlanBatch() {
  const auto affordable = static_cast<std::uint64_t>(std::clamp(kBatchTime / step_cost_, 1.0, 1e6));
  const std::uint64_t most = std::min({affordable, 2 * last_batch_steps_, kMostStepsPerBatch});
  if (jobs_.empty()) return {playback_.Take(Clock::now(), most), false};
  StepJob& job = jobs_.front();
  if (!job.until) return {std::min(most, job.steps), job.steps <= most};
  if (!job.until->judged) return {0, false};
  // The answer then fails in the same way, and says why.
  if (job.until->unmeasurable) job.detail.stats = true;
  const bool over = job.until->met || job.until->unmeasurable || job.steps == 0;
  return {over ? 0 : 1, over};
}

void Runner::SubmitSteps(const std::function<void()>& on_done) {
  const bool for_job = !jobs_.empty();
  const std::pair<std::uint64_t, bool> planned = PlanBatch();
  const std::uint64_t steps = planned.first;
  const bool ends_job = planned.second;
  const auto on_timings = for_job ? jobs_.front().on_timings : nullptr;
  const auto until = for_job ? jobs_.front().until : nullptr;

  bool edited = false;
  const auto record = [&](Batch& batch) {
    batch.MarkAsSteps();
    batch.commands().PrepareToRead();
    edited = RecordSteps(steps, batch);
    batch.Then([self = shared_from_this(), &batch, steps, on_timings] {
      --self->step_batches_;
      if (steps > 0) self->step_cost_ = batch.busy() / steps;
      if (on_timings) on_timings(batch.commands().timings());
    });
    if (ends_job && !failed()) {
      Attempt(jobs_.front().reply.fail, [&] { RecordAnswer(jobs_.front(), batch); });
    } else if (until && !failed()) {
      RecordVerdict(until, batch);
    }
    batch.Then(on_done);
  };
  try {
    lane_->Submit(record, on_timings != nullptr);
  } catch (const Error& error) {
    log::Warning("the simulation '{}' is paused: {}", name(), error.what());
    playback_.Pause();
    AbortJobs(error);
    Announce(Event::kStatusChanged);
    return;
  }
  ++step_batches_;
  if (failed()) return;
  if (for_job) jobs_.front().steps -= steps;
  if (ends_job) jobs_.pop_front();
  last_batch_steps_ = std::max(steps, last_batch_steps_);
  KeepPast();
  if (edited) Announce(Event::kEdited);
  if (steps > 0) Announce(Event::kStepped);
  if (ends_job) Announce(Event::kStatusChanged);
}

// A scene's first commands wait for the first steps, so that its input files come before them.
bool Runner::RecordSteps(std::uint64_t steps, Batch& batch) {
  const auto observers = observers_.Live();
  bool edited = false;
  try {
    edited = replay_.ApplyDue(batch);
    for (std::uint64_t i = 0; i < steps; ++i) {
      const Effects effects = simulation_.Step(batch.commands());
      batch.commands().EndLabel();
      ++counters.steps;
      replay_.LogStep(batch);
      for (const auto& observer : observers) observer->OnStep(simulation_, batch);
      edited = replay_.ApplyDue(batch) || edited || effects.edited;
    }
    WatchShaderChecks(batch);
    WatchForFault(simulation_.ReadFault(batch.commands()), batch);
  } catch (const std::exception& error) {
    // The batch still runs, for it may ready images that the simulation now holds.
    Fail(fmt::format("at step {}, {}", simulation_.step(), error.what()));
  }
  return edited;
}

void Runner::RecordVerdict(const std::shared_ptr<Until>& until, Batch& batch) const {
  const auto give_up = [until](const std::exception&) { until->unmeasurable = true; };
  until->judged = true;
  Attempt(give_up, [&] {
    batch.Then([=, stats = simulation_.MeasureStats(batch.commands())] {
      Attempt(give_up, [&] { until->met = until->condition.Holds(stats()); });
    });
  });
}

void Runner::RecordAnswer(const StepJob& job, Batch& batch) {
  // These very steps may turn out to have failed.
  const auto answer = [self = shared_from_this(), reply = job.reply,
                       state = State(jobs_.size() - 1)](v1::Simulation description) {
    if (self->failed()) throw Error(Error::Code::kPrecondition, "{}", self->failure_);
    self->replay_.DescribeHashChecks(description);
    description.set_mistake(self->warning_);
    // What it is once this job is gone.
    description.set_state(state);
    reply.succeed(std::move(description));
  };
  RecordDescription(job.detail, batch, {answer, job.reply.fail});
}

void Runner::AbortJobs(const Error& reason) {
  for (const StepJob& job : std::exchange(jobs_, {})) job.reply.fail(reason);
}

void Runner::Fail(const std::string& reason) {
  log::Warning("the simulation '{}' failed: {}", name(), reason);
  failure_ = reason;
  playback_.Pause();
  AbortJobs({Error::Code::kPrecondition, "{}", reason});
  Announce(Event::kStatusChanged);
}

void Runner::ThrowIfFailed() const {
  if (!failed()) return;
  throw Error(Error::Code::kPrecondition, "the simulation '{}' needs a reset, because {}", name(),
              failure_);
}

void Runner::Announce(Event event) {
  ++revision_;
  for (const auto& observer : observers_.Live()) observer->OnEvent(event);
}

void Runner::AnnounceEdit() {
  // The change may have made steps far dearer.
  last_batch_steps_ = 1;
  Announce(Event::kEdited);
}

}  // namespace throng::engine
