#include "server/runtime/runner.h"

#include <algorithm>
#include <utility>

#include "server/base/counters.h"
#include "server/base/log.h"
#include "server/core/shader_check_report.h"

namespace throng::engine {
namespace {

using News = Observer::News;

// Short enough that frames and commands slip in at 60 a second.
constexpr Seconds kBatchTime{0.004};
// Bounds the time spent recording, during which no call is answered.
constexpr std::uint64_t kMostStepsPerBatch = 256;

}  // namespace

Runner::Runner(std::string name, const Archive& start, std::shared_ptr<Lane> lane,
               gpu::CommandList& commands)
    : name_(std::move(name)),
      simulation_(start.program, start.header.scene(), commands, start.snapshot.get()),
      lane_(std::move(lane)),
      script_(start.header, start.program),
      history_(start.header.history()),
      playback_(start.program->description().rate()) {
  simulation_.timeline().RefuseStartValues(start.overrides);
  script_.RefuseReplaced(start.overrides, simulation_.step(), /*from_start=*/true);
  script_.KeepLooks(start.overrides);
  if (!start.snapshot) CheckMotion();
  if (!start.snapshot) history_.Begin(simulation_);
  journal_.emplace().Begin(simulation_, start.snapshot);
  if (start.header.has_rate()) playback_.Play(start.header.rate(), Clock::now());
  playback_.Pause();
}

v1::Simulation Runner::Describe() const {
  v1::Simulation description;
  simulation_.Describe(description);
  script_.Describe(description);
  description.set_name(name_);
  description.set_rate(playback_.rate());
  description.set_failure(failure_);
  description.set_reloads(reloads_);
  description.set_reload_error(reload_error_);
  description.set_mistake(mistake_);
  description.set_state(State(jobs_.size()));
  if (kept_until_) description.set_kept_seconds(Seconds(*kept_until_ - Clock::now()).count());
  return description;
}

v1::Simulation::State Runner::State(std::size_t jobs) const {
  if (!failure_.empty()) return v1::Simulation::STATE_FAILED;
  if (playback_.playing()) return v1::Simulation::STATE_PLAYING;
  return jobs > 0 ? v1::Simulation::STATE_STEPPING : v1::Simulation::STATE_PAUSED;
}

void Runner::Inspect(Detail detail, const Reply<v1::Simulation>& reply) {
  detail.stats = detail.stats && failure_.empty();
  if (!detail.stats && !detail.hash) return reply.succeed(Describe());
  const auto answer = [self = shared_from_this(), reply](v1::Simulation description) {
    description.set_mistake(self->mistake_);
    description.set_failure(self->failure_);
    if (!self->failure_.empty()) description.set_state(v1::Simulation::STATE_FAILED);
    reply.succeed(std::move(description));
  };
  lane_->Submit([&](Batch& batch) {
    LookForMistake(batch);
    RecordDescription(detail, batch, {answer, reply.fail});
  });
}

void Runner::RecordDescription(Detail detail, Batch& batch,
                               const Reply<v1::Simulation>& reply) const {
  const PassContext recording = simulation_.Record(batch.commands());
  const Reductions& reductions = simulation_.program()->reductions;
  const Measurement stats = detail.stats ? reductions.MeasureStats(recording) : Measurement{};
  const Measurement hash = detail.hash ? reductions.MeasureHash(recording) : Measurement{};
  batch.IfDropped(reply.fail);
  batch.Then([detail, stats, hash, program = simulation_.program(), description = Describe(),
              reply]() mutable {
    Attempt(reply.fail, [&] {
      if (detail.stats) *description.mutable_stats() = program->reductions.StatsFrom(stats);
      if (detail.hash) description.set_hash(Reductions::HashFrom(hash));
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
    if (self->simulation_.run() != run || !self->failure_.empty()) return;
    if (const std::string reason = fault.reason(); !reason.empty()) self->Fail(reason);
  });
}

void Runner::Apply(const v1::Command& asked, const Reply<v1::Simulation>& reply,
                   const Observer* sender) {
  v1::Command command = simulation_.MadeWhole(asked);
  command.set_step(simulation_.step());
  const bool resets = Resets(command);
  const model::Values& values = command.parameters().params();
  const std::uint64_t from_step = resets ? simulation_.start_step() : simulation_.step();
  simulation_.timeline().RefuseChanges(values, from_step, resets);
  script_.RefuseReplaced(values, from_step, resets);
  simulation_.CheckMotionAfter(command);
  const auto applied = std::make_shared<v1::Simulation>();
  Effects effects;
  Change([&](Simulation& changed, Batch& batch) {
    effects = changed.Apply(command, batch.commands());
    if (!effects.repopulated) return;
    batch.Then([applied, reply] { reply.succeed(*applied); });
    batch.IfDropped(reply.fail);
  });
  Remember(command, effects);
  script_.KeepLooks(values);
  if (journal_ && journal_->full()) BeginRecordingHere();
  if (effects.reset) StartOver();
  if (command.has_pointer()) pointer_sender_ = sender;
  if (effects.edited) {
    last_batch_steps_ = 1;
    Announce(News::kEdited);
  }
  *applied = Describe();
  if (!effects.repopulated) reply.succeed(*applied);
}

void Runner::StartOver() {
  failure_.clear();
  mistake_.clear();
  script_.Rewind();
  AbortJobs({Error::Code::kAborted, "the simulation '{}' was reset", name_});
}

ReloadReport Runner::Reload(Revision revision) {
  if (!failure_.empty()) revision.restart_reason = "it had failed";
  ReloadReport report;
  Change([&](Simulation& changed, Batch& batch) {
    changed = engine::Reload(simulation_, revision, batch.commands(), report);
  });
  ++reloads_;
  reload_error_.clear();
  mistake_.clear();
  if (report.restart_reason.empty()) {
    script_.IgnoreHashes();
    history_.Break(fmt::format("its model was reloaded at step {}", simulation_.step()));
  } else {
    StartOver();
    history_.Begin(simulation_);
  }
  BeginRecordingHere();
  last_batch_steps_ = 1;
  Announce(News::kEdited);
  return report;
}

void Runner::NoteRefusedReload(std::string reason) {
  reload_error_ = std::move(reason);
  Announce(News::kStatus);
}

void Runner::LookForMistake(Batch& batch) {
  if (simulation_.program()->compiler.trust() != model::TrustLevel::kChecked || !mistake_.empty())
    return;
  batch.Then([self = shared_from_this(), run = simulation_.run(), reloads = reloads_,
              mistake = ShaderCheckReport(simulation_.definition(),
                                          simulation_.Record(batch.commands()))] {
    if (self->simulation_.run() != run || self->reloads_ != reloads) return;
    self->NoteMistake(mistake.Describe());
  });
}

void Runner::NoteMistake(const std::string& mistake) {
  if (mistake.empty() || !mistake_.empty() || mistake == failure_) return;
  mistake_ = mistake;
  Announce(News::kStatus);
}

void Runner::ReleasePointerOf(const Observer* sender) {
  if (pointer_sender_ != sender) return;
  v1::Command release;
  release.mutable_pointer();
  Apply(release, {[](const auto&) {}, [](const auto&) {}});
}

void Runner::Remember(const v1::Command& stamped, Effects effects) {
  ++revision_;
  if (journal_) journal_->Add(stamped);
  if (effects.reset) {
    history_.Begin(simulation_);
  } else {
    history_.Add(stamped);
  }
}

bool Runner::ObeyScript(Batch& batch) {
  bool any = false;
  while (const v1::Command* due = script_.TakeDue(simulation_, batch)) {
    v1::Command command = script_.verbatim() ? *due : simulation_.MadeWhole(*due);
    if (!script_.verbatim()) simulation_.CheckMotionAfter(command);
    command.set_step(simulation_.step());
    Remember(command, simulation_.Apply(command, batch.commands()));
    any = true;
  }
  return any;
}

void Runner::Edit(const EditSource& source,
                  const std::function<void(Simulation&, gpu::CommandList&)>& edit) {
  const std::uint64_t run = simulation_.run();
  Change([&](Simulation& changed, Batch& batch) { edit(changed, batch.commands()); });
  // It has started again, with what it was given.
  if (simulation_.run() != run) {
    failure_.clear();
    mistake_.clear();
  }
  history_.AddInput(source.input, source.path, simulation_);
  BeginRecordingHere();
  last_batch_steps_ = 1;
  Announce(News::kEdited);
}

void Runner::BeginRecordingHere() {
  try {
    lane_->Submit([&](Batch& batch) {
      journal_.emplace().Begin(simulation_, simulation_.TakeSnapshot(batch.commands()));
    });
  } catch (const Error& error) {
    log::Warning("the simulation '{}' is no longer recorded: {}", name_, error.what());
    journal_.reset();
  }
}

void Runner::Save(bool recording, const Reply<Archive>& reply) {
  RequireSound();
  if (recording && !journal_) {
    throw Error(Error::Code::kTooLarge, "there was no memory to record the simulation '{}'", name_);
  }
  // Steps that are still on the device may turn out to have failed.
  const auto deliver = [self = shared_from_this(), reply](Archive archive) {
    Attempt(reply.fail, [&] {
      self->RequireSound();
      reply.succeed(std::move(archive));
    });
  };
  lane_->Submit([&](Batch& batch) {
    batch.IfDropped(reply.fail);
    if (recording) return journal_->Export(simulation_, batch, deliver);
    Archive archive{simulation_.program(), {}, simulation_.TakeSnapshot(batch.commands())};
    *archive.header.mutable_scene() = simulation_.Scene();
    *archive.header.mutable_history() = History();
    script_.Save(archive.header);
    archive.header.set_playing(playback_.playing());
    archive.header.set_rate(playback_.rate());
    batch.Then([deliver, archive = std::move(archive)] { deliver(archive); });
  });
}

v1::Scene Runner::PresentScene() const {
  v1::Scene scene = simulation_.Scene();
  if (const auto recount = RecountOf(simulation_)) *scene.add_commands() = *recount;
  if (const auto steps = script_.steps()) scene.set_steps(*steps);
  return scene;
}

void Runner::Play(std::optional<double> rate) {
  RequireSound();
  CheckMotion();
  playback_.Play(rate.value_or(playback_.rate()), Clock::now());
  Announce(News::kStatus);
}

void Runner::Pause() {
  playback_.Pause();
  AbortJobs({Error::Code::kAborted, "the simulation '{}' was paused at step {}", name_,
             simulation_.step()});
  Announce(News::kStatus);
}

void Runner::Step(StepJob job) {
  RequireSound();
  if (job.steps > 0) CheckMotion();
  playback_.Pause();
  jobs_.push_back(std::move(job));
  Announce(News::kStatus);
}

void Runner::End(const Error& reason) {
  AbortJobs(reason);
  for (const auto& observer : LiveObservers()) observer->OnEnd(reason);
  observers_.clear();
}

std::optional<Clock::time_point> Runner::NextStepTime() {
  const auto dropped = std::erase_if(jobs_, [](const StepJob& job) {
    if (!job.cancelled()) return false;
    job.reply.fail(Error(Error::Code::kAborted, "the call was cancelled"));
    return true;
  });
  if (dropped > 0) Announce(News::kStatus);

  // A second batch waits behind a short one, so that the device never idles. Behind a long one it
  // would gain little, and double the wait for every frame and reply.
  if (step_batches_ > (step_cost_ < 2 * kBatchTime ? 1 : 0)) return std::nullopt;
  if (!std::ranges::all_of(LiveObservers(), &Observer::keeps_up)) return std::nullopt;
  if (!jobs_.empty()) return Clock::time_point::min();
  if (playback_.playing()) return playback_.next();
  return std::nullopt;
}

void Runner::SubmitSteps(const std::function<void()>& on_done) {
  const auto affordable = static_cast<std::uint64_t>(std::clamp(kBatchTime / step_cost_, 1.0, 1e6));
  const std::uint64_t most = std::min({affordable, 2 * last_batch_steps_, kMostStepsPerBatch});
  const bool for_job = !jobs_.empty();
  const std::uint64_t steps =
      for_job ? std::min(most, jobs_.front().steps) : playback_.Take(Clock::now(), most);
  const auto on_timings = for_job ? jobs_.front().on_timings : nullptr;
  const bool ends_job = for_job && steps == jobs_.front().steps;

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
    if (ends_job && failure_.empty()) {
      Attempt(jobs_.front().reply.fail, [&] { RecordAnswer(jobs_.front(), batch); });
    }
    batch.Then(on_done);
  };
  try {
    lane_->Submit(record, on_timings != nullptr);
  } catch (const Error& error) {
    log::Warning("the simulation '{}' is paused: {}", name_, error.what());
    playback_.Pause();
    AbortJobs(error);
    Announce(News::kStatus);
    return;
  }
  ++step_batches_;
  if (!failure_.empty()) return;
  if (for_job) jobs_.front().steps -= steps;
  if (ends_job) jobs_.pop_front();
  last_batch_steps_ = std::max(steps, last_batch_steps_);
  if (edited) Announce(News::kEdited);
  if (steps > 0) Announce(News::kStepped);
  if (ends_job) Announce(News::kStatus);
}

// A scene's first commands wait for the first steps, so that its input files come before them.
bool Runner::RecordSteps(std::uint64_t steps, Batch& batch) {
  const auto observers = LiveObservers();
  bool edited = false;
  try {
    edited = ObeyScript(batch);
    for (std::uint64_t i = 0; i < steps; ++i) {
      const Effects effects = simulation_.Step(batch.commands());
      batch.commands().EndLabel();
      ++counters.steps;
      script_.CountStep();
      history_.CountStep();
      if (journal_) journal_->CountStep(simulation_, batch);
      for (const auto& observer : observers) observer->OnStep(simulation_, batch);
      edited = ObeyScript(batch) || edited || effects.edited;
    }
    LookForMistake(batch);
    WatchForFault(batch);
  } catch (const std::exception& error) {
    // The batch still runs, for it may ready images that the simulation now holds.
    Fail(fmt::format("at step {}, {}", simulation_.step(), error.what()));
  }
  return edited;
}

void Runner::RecordAnswer(const StepJob& job, Batch& batch) {
  // These very steps may turn out to have failed.
  const auto answer = [self = shared_from_this(), reply = job.reply,
                       state = State(jobs_.size() - 1)](v1::Simulation description) {
    if (!self->failure_.empty()) throw Error(Error::Code::kPrecondition, "{}", self->failure_);
    self->script_.DescribeReplay(description);
    description.set_mistake(self->mistake_);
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
  log::Warning("the simulation '{}' failed: {}", name_, reason);
  failure_ = reason;
  playback_.Pause();
  AbortJobs({Error::Code::kPrecondition, "{}", reason});
  Announce(News::kStatus);
}

void Runner::CheckMotion() const {
  if (!script_.verbatim()) simulation_.CheckMotion();
}

void Runner::RequireSound() const {
  if (failure_.empty()) return;
  throw Error(Error::Code::kPrecondition, "the simulation '{}' needs a reset, because {}", name_,
              failure_);
}

void Runner::Announce(News news) {
  ++revision_;
  for (const auto& observer : LiveObservers()) observer->OnNews(news);
}

std::vector<std::shared_ptr<Observer>> Runner::LiveObservers() {
  std::vector<std::shared_ptr<Observer>> live;
  for (const auto& observer : observers_) {
    if (auto locked = observer.lock()) live.push_back(std::move(locked));
  }
  observers_.assign(live.begin(), live.end());
  return live;
}

}  // namespace throng::engine
