#include "server/engine/runner.h"

#include <algorithm>
#include <utility>

#include "server/base/counters.h"
#include "server/base/log.h"
#include "server/engine/mistake.h"

namespace throng::engine {
namespace {

using News = Observer::News;

// Bounds the time spent recording, during which no call is answered.
constexpr std::uint64_t kMostStepsPerBatch = 256;

}  // namespace

Runner::Runner(std::string name, const Archive& start, GpuThread& thread,
               gpu::CommandList& commands)
    : name_(std::move(name)),
      simulation_(start.program, start.header.scene(), commands, start.snapshot.get()),
      thread_(thread),
      script_(start.header, start.program),
      history_(start.header.history()),
      playback_(start.program->description().rate()) {
  simulation_.timeline().RefuseStartValues(start.overrides);
  script_.RefuseReplaced(start.overrides, simulation_.step(), /*from_start=*/true);
  script_.KeepLooks(start.overrides);
  simulation_.set_name(name_);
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

void Runner::Inspect(Detail detail, std::function<void(v1::Simulation)> on_described) {
  if (!detail.stats && !detail.hash) {
    on_described(Describe());
    return;
  }
  thread_.Submit([&](Batch& batch) {
    LookForMistake(batch);
    RecordDescription(detail, batch,
                      [self = shared_from_this(),
                       on_described = std::move(on_described)](v1::Simulation description) {
                        description.set_mistake(self->mistake_);
                        on_described(std::move(description));
                      });
  });
}

void Runner::RecordDescription(Detail detail, Batch& batch,
                               std::function<void(v1::Simulation)> on_described) const {
  const Recording recording = simulation_.Record(batch.commands());
  const Gauges& gauges = simulation_.program()->gauges;
  const Reading stats = detail.stats ? gauges.MeasureStats(recording) : Reading{};
  const Reading hash = detail.hash ? gauges.MeasureHash(recording) : Reading{};
  batch.Then([detail, stats, hash, program = simulation_.program(), description = Describe(),
              on_described = std::move(on_described)]() mutable {
    if (detail.stats) *description.mutable_stats() = program->gauges.StatsFrom(stats);
    if (detail.hash) description.set_hash(Gauges::HashFrom(hash));
    on_described(std::move(description));
  });
}

void Runner::Apply(const v1::Command& asked, const std::function<void(v1::Simulation)>& on_applied,
                   const Observer* sender) {
  const v1::Command command = simulation_.MadeWhole(asked);
  const bool resets = Resets(command);
  const model::Values& values = command.parameters().params();
  const std::uint64_t from_step = resets ? simulation_.start_step() : simulation_.step();
  simulation_.timeline().RefuseChanges(values, from_step, resets);
  script_.RefuseReplaced(values, from_step, resets);
  const bool enables = simulation_.Enables(command);
  const std::uint32_t agents = simulation_.setting().agents();
  const auto applied = std::make_shared<v1::Simulation>();
  bool heavy = false;
  thread_.Submit([&](Batch& batch) {
    Obey(command, batch);
    heavy = resets || simulation_.setting().agents() != agents;
    if (heavy) batch.Then([applied, on_applied] { on_applied(*applied); });
  });
  script_.KeepLooks(values);
  if (journal_ && journal_->full()) BeginRecordingHere();
  if (resets) StartOver();
  if (command.has_pointer()) pointer_sender_ = sender;
  if (!command.has_pointer() || enables) {
    last_batch_steps_ = 1;
    Announce(News::kEdited);
  }
  *applied = Describe();
  if (!heavy) on_applied(*applied);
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
  thread_.Submit([&](Batch& batch) {
    simulation_ = engine::Reload(simulation_, revision, batch.commands(), report);
    simulation_.set_name(name_);
  });
  ++reloads_;
  reload_error_.clear();
  mistake_.clear();
  if (report.restart_reason.empty()) {
    script_.IgnoreHashes();
    history_.Break(fmt::format("its model was reloaded at step {}", simulation_.step()));
  } else {
    ++resets_;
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
  if (simulation_.program()->compiler.care() != model::Care::kChecked || !mistake_.empty()) return;
  batch.Then([self = shared_from_this(), run = resets_ + reloads_,
              mistake = Mistake(simulation_, batch.commands())] {
    if (self->resets_ + self->reloads_ != run || !self->mistake_.empty()) return;
    self->mistake_ = mistake.Describe();
    if (!self->mistake_.empty()) self->Announce(News::kStatus);
  });
}

void Runner::ReleasePointerOf(const Observer* sender) {
  if (pointer_sender_ != sender) return;
  v1::Command release;
  release.mutable_pointer();
  Apply(release, [](const auto&) {});
}

void Runner::Obey(v1::Command command, Batch& batch) {
  command.set_step(simulation_.step());
  simulation_.Apply(command, batch.commands());
  ++revision_;
  if (journal_) journal_->Add(command);
  if (Resets(command)) {
    ++resets_;
    history_.Begin(simulation_);
  } else {
    history_.Add(command);
  }
}

bool Runner::ObeyScript(Batch& batch) {
  bool any = false;
  while (const v1::Command* command = script_.TakeDue(simulation_, batch)) {
    Obey(simulation_.MadeWhole(*command), batch);
    any = true;
  }
  return any;
}

void Runner::Edit(const EditSource& source,
                  const std::function<void(Simulation&, gpu::CommandList&)>& edit) {
  thread_.Submit([&](Batch& batch) { edit(simulation_, batch.commands()); });
  history_.AddInput(source.input, source.path, simulation_);
  BeginRecordingHere();
  last_batch_steps_ = 1;
  Announce(News::kEdited);
}

void Runner::BeginRecordingHere() {
  try {
    thread_.Submit([&](Batch& batch) {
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
  thread_.Submit([&](Batch& batch) {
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
  if (const v1::Scene history = History(); history.inputs().contains("agents")) {
    (*scene.mutable_inputs())["agents"] = history.inputs().at("agents");
  }
  if (const auto steps = script_.steps()) scene.set_steps(*steps);
  return scene;
}

void Runner::Play(std::optional<double> rate) {
  RequireSound();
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

  if (!std::ranges::all_of(LiveObservers(), &Observer::keeps_up)) return std::nullopt;
  if (!jobs_.empty()) return Clock::time_point::min();
  if (playback_.playing()) return playback_.next();
  return std::nullopt;
}

Seconds Runner::SubmitSteps(Seconds budget, const std::function<void(Seconds)>& on_done) {
  const auto affordable = static_cast<std::uint64_t>(std::clamp(budget / step_cost_, 1.0, 1e6));
  const std::uint64_t most = std::min({affordable, 2 * last_batch_steps_, kMostStepsPerBatch});
  const bool for_job = !jobs_.empty();
  const std::uint64_t steps =
      for_job ? std::min(most, jobs_.front().steps) : playback_.Take(Clock::now(), most);
  const auto on_timings = for_job ? jobs_.front().on_timings : nullptr;
  const bool ends_job = for_job && steps == jobs_.front().steps;

  bool edited = false;
  const auto record = [&](Batch& batch) {
    edited = RecordSteps(steps, batch);
    batch.Then([self = shared_from_this(), &batch, steps, on_timings] {
      if (steps > 0) self->step_cost_ = batch.busy() / steps;
      if (on_timings) on_timings(batch.commands().timings());
    });
    if (ends_job && failure_.empty()) RecordAnswer(jobs_.front(), batch);
    batch.Then([&batch, on_done] { on_done(batch.busy()); });
  };
  try {
    thread_.Submit(record, on_timings != nullptr);
  } catch (const std::exception& error) {
    Fail(error.what());
    thread_.Post([on_done] { on_done({}); });
    return {};
  }
  if (!failure_.empty()) return {};
  if (for_job) jobs_.front().steps -= steps;
  if (ends_job) jobs_.pop_front();
  last_batch_steps_ = std::max(steps, last_batch_steps_);
  if (edited) Announce(News::kEdited);
  if (steps > 0) Announce(News::kStepped);
  if (ends_job) Announce(News::kStatus);
  return steps * step_cost_;
}

// A scene's first commands wait for the first steps, so that its input files come before them.
bool Runner::RecordSteps(std::uint64_t steps, Batch& batch) {
  const auto observers = LiveObservers();
  bool edited = false;
  try {
    edited = ObeyScript(batch);
    for (std::uint64_t i = 0; i < steps; ++i) {
      simulation_.Step(batch.commands());
      batch.commands().EndLabel();
      ++counters.steps;
      script_.CountStep();
      history_.CountStep();
      if (journal_) journal_->CountStep(simulation_, batch);
      for (const auto& observer : observers) observer->OnStep(simulation_, batch);
      edited = ObeyScript(batch) || edited || simulation_.animated();
    }
  } catch (const Error& error) {
    // The batch still runs, for it may ready images that the simulation now holds.
    Fail(fmt::format("at step {}, {}", simulation_.step(), error.what()));
  }
  LookForMistake(batch);
  batch.Then([self = shared_from_this(), resets = resets_,
              fault = simulation_.ReadFault(batch.commands())] {
    if (self->resets_ == resets && self->failure_.empty() && !fault.reason().empty()) {
      self->Fail(fault.reason());
    }
  });
  return edited;
}

void Runner::RecordAnswer(const StepJob& job, Batch& batch) {
  // These very steps may turn out to have failed.
  const auto answer = [self = shared_from_this(), reply = job.reply](v1::Simulation description) {
    if (self->failure_.empty()) {
      self->script_.DescribeReplay(description);
      description.set_mistake(self->mistake_);
      reply.succeed(std::move(description));
    } else {
      reply.fail(Error(Error::Code::kPrecondition, "{}", self->failure_));
    }
  };
  // The answer says what state it is in once this job is gone.
  RecordDescription(job.detail, batch,
                    [answer, state = State(jobs_.size() - 1)](v1::Simulation description) {
                      description.set_state(state);
                      answer(std::move(description));
                    });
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
