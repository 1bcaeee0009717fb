#include "server/runtime/replay.h"

#include <algorithm>
#include <span>
#include <utility>

#include "server/base/log.h"
#include "server/base/printable.h"
#include "server/program/results_version.h"

namespace throng::engine {
namespace {

// As TOML this stays under the 1 MiB of text that common PNG readers accept.
constexpr std::size_t kMostHistoryBytes = 200 << 10;
// About 250,000 pointer moves: over an hour of unbroken strokes at 60 a second.
constexpr std::size_t kMostLogBytes = 8 << 20;
// Rare enough that hashing costs under 1 % of the steps.
constexpr std::uint64_t kFewestStepsBetweenHashes = 100;
constexpr std::uint64_t kMostHashes = 1024;

constexpr auto kIsHash = [](const v1::Command& command) { return command.has_hash(); };

std::size_t BytesOfCommands(const v1::Scene& scene) {
  std::size_t bytes = 0;
  for (const v1::Command& command : scene.commands()) bytes += command.ByteSizeLong();
  return bytes;
}

// A scene's file sets the number of agents. If that has been changed since, this changes it again.
v1::Scene SceneWithAgentCount(const Simulation& simulation) {
  v1::Scene scene = simulation.Scene();
  model::Values counts;
  for (const model::AgentSet& set : simulation.program()->schema().sets) {
    const GivenInput* file = simulation.inputs().Find(set.name);
    const std::uint32_t agents = simulation.sizes().For(set).agents();
    if (file && file->rows() != agents) counts[set.name].set_number_value(agents);
  }
  if (counts.empty()) return scene;
  v1::Command& recount = *scene.add_commands();
  recount.set_step(simulation.start_step());
  *recount.mutable_parameters()->mutable_params() = counts;
  recount.mutable_parameters()->set_reset(true);
  return scene;
}

}  // namespace

void SetRecordedOn(const gpu::DeviceInfo& device, v1::Scene& scene) {
  scene.set_recorded_on(
      fmt::format("{}, driver {}, Throng {}", device.name, device.driver, THRONG_VERSION));
  scene.set_results_version(kResultsVersion);
}

Replay::Replay(const Archive& start, Simulation& simulation, Lane& lane)
    : simulation_(simulation),
      lane_(lane),
      program_(start.program),
      commands_(CheckedCommands(start.header.scene(), start.overrides, simulation)),
      results_version_(start.header.scene().results_version()),
      verbatim_(RunsVerbatim(start.header.scene())),
      next_(static_cast<int>(
          std::min<std::uint64_t>(start.header.commands_done(), commands_.size()))),
      steps_done_(start.header.steps_done()),
      history_(start.header.history()),
      history_bytes_(BytesOfCommands(history_)) {
  const v1::Scene& scene = start.header.scene();
  FindResets();
  if (scene.has_steps()) steps_ = scene.steps();
  if (std::any_of(commands_.begin() + next_, commands_.end(), kIsHash)) {
    hash_checks_ = std::make_shared<v1::Replay>();
    hash_checks_->set_recorded_on(Printable(scene.recorded_on()));
    hash_checks_->set_results_corrected(results_version_ < kResultsVersion);
  }
  if (!start.snapshot) BeginHistory();
  if (history_.model().empty()) BreakHistory("it goes on from a checkpoint");
  BeginRecording(start.snapshot);
}

v1::Command Replay::Prepare(const v1::Command& asked) const {
  v1::Command command = simulation_.MadeWhole(asked);
  command.set_step(simulation_.step());
  const bool resets = Resets(command);
  const model::Values& values = command.parameters().params();
  const std::uint64_t step = resets ? simulation_.start_step() : simulation_.step();
  simulation_.timeline().RefuseChanges(values, step, resets);
  RefuseReplaced(values, step, commands_, resets ? 0 : next_, program_->description());
  simulation_.CheckMotionAfter(command);
  return command;
}

void Replay::CheckMotion() const {
  if (!verbatim_) simulation_.CheckMotion();
}

bool Replay::ApplyDue(Batch& batch) {
  bool any = false;
  while (next_ < commands_.size() && commands_[next_].step() <= simulation_.step()) {
    const v1::Command& due = commands_[next_++];
    if (due.has_hash()) {
      CheckHash(due, batch);
      continue;
    }
    const v1::Command command = ReadyToApply(due, simulation_, verbatim_);
    Log(command, simulation_.Apply(command, batch.commands()));
    any = true;
  }
  return any;
}

void Replay::CheckHash(const v1::Command& expected, Batch& batch) {
  if (!hash_checks_ || hash_checks_->has_diverged_step()) return;
  batch.Then([checks = hash_checks_, expected, found = simulation_.MeasureHash(batch.commands())] {
    if (checks->has_diverged_step()) return;
    if (found() != expected.hash()) return checks->set_diverged_step(expected.step());
    checks->set_hashes_matched(checks->hashes_matched() + 1);
    checks->set_matched_step(expected.step());
  });
}

std::shared_ptr<v1::Command> Replay::HashCommand(Batch& batch) const {
  auto command = std::make_shared<v1::Command>();
  command->set_step(simulation_.step());
  command->set_hash("");
  batch.Then(
      [command, hash = simulation_.MeasureHash(batch.commands())] { command->set_hash(hash()); });
  return command;
}

// A preset resets the simulation if one of its values needs that.
void Replay::FindResets() {
  end_of_resets_ = 0;
  for (int i = 0; i < commands_.size(); ++i) {
    if (Resets(commands_[i]) || !commands_[i].parameters().preset().empty()) end_of_resets_ = i + 1;
  }
}

void Replay::Rewind() {
  commands_.erase(std::remove_if(commands_.begin(), commands_.end(), kIsHash), commands_.end());
  FindResets();
  hash_checks_.reset();
  next_ = 0;
  steps_done_ = 0;
}

void Replay::Log(const v1::Command& stamped, Effects effects) {
  log_.push_back(std::make_shared<v1::Command>(stamped));
  log_bytes_ += stamped.ByteSizeLong();
  history_bytes_ += stamped.ByteSizeLong();
  if (effects.reset) {
    BeginHistory();
    past_ = std::make_shared<Past>(simulation_, nullptr);
  } else {
    past_->Add(log_.back());
  }
  if (history_bytes_ > kMostHistoryBytes) {
    BreakHistory("there were too many commands for a scene; a recording holds more");
  }
}

void Replay::LogCommand(const v1::Command& prepared, Effects effects) {
  Log(prepared, effects);
  KeepLooks(prepared.parameters().params(), commands_, program_->description());
  if (log_bytes_ > kMostLogBytes) recording_ ? RecordFromHere() : ClearLog();
  if (effects.reset) Rewind();
}

void Replay::LogStep(Batch& batch) {
  ++steps_done_;
  history_.set_steps(history_.steps() + 1);
  if (!recording_) return;
  v1::Scene& recorded = *recording_->header.mutable_scene();
  recorded.set_steps(recorded.steps() + 1);
  if (recorded.steps() % steps_between_hashes_ != 0) return;
  log_.push_back(HashCommand(batch));
  if (recorded.steps() / steps_between_hashes_ < kMostHashes) return;
  // Dropping every other hash keeps them evenly spread over a run of any length.
  int count = 0;
  std::erase_if(log_, [&](const auto& entry) { return entry->has_hash() && ++count % 2 == 1; });
  steps_between_hashes_ *= 2;
}

// A scene can name a file only at its start, where an input leaves no trace of what it replaces.
void Replay::LogEdit(const EditSource& source) {
  RecordFromHere();
  if (source.path.empty() || !history_.commands().empty() || !simulation_.opening()) {
    BreakHistory(
        fmt::format("the input '{}' was replaced at step {}", source.input, simulation_.step()));
  } else if (history_.incomplete().empty()) {
    BeginHistory();
  }
}

void Replay::LogReload(bool restarted) {
  RecordFromHere();
  if (restarted) {
    Rewind();
    BeginHistory();
  } else {
    // Another model cannot match them.
    hash_checks_.reset();
    BreakHistory(fmt::format("its model was reloaded at step {}", simulation_.step()));
  }
}

void Replay::BeginHistory() {
  history_ = SceneWithAgentCount(simulation_);
  history_.set_steps(0);
  if (const auto held = simulation_.HeldPointer()) {
    v1::Command& press = *history_.add_commands();
    press.set_step(simulation_.step());
    *press.mutable_pointer() = *held;
  }
  history_bytes_ = BytesOfCommands(history_);
  for (const auto& [name, input] : simulation_.inputs().all()) {
    if (!history_.inputs().contains(name))
      BreakHistory(fmt::format("the input '{}' has no file", name));
  }
}

void Replay::BreakHistory(const std::string& reason) {
  if (history_.incomplete().empty()) history_.set_incomplete(reason);
}

void Replay::ClearLog() {
  history_ = History();
  log_.clear();
  log_bytes_ = 0;
  past_ = std::make_shared<Past>();
}

void Replay::BeginRecording(std::shared_ptr<const Snapshot> snapshot) {
  past_ = std::make_shared<Past>(simulation_, snapshot);
  recording_ = Archive{simulation_.program(), {}, std::move(snapshot)};
  *recording_->header.mutable_scene() = simulation_.Scene();
  recording_->header.mutable_scene()->set_steps(0);
  steps_between_hashes_ = kFewestStepsBetweenHashes;
}

void Replay::RecordFromHere() {
  ClearLog();
  // The old snapshot's memory may be needed for the new one.
  recording_.reset();
  try {
    lane_.Submit([&](Batch& batch) { BeginRecording(simulation_.TakeSnapshot(batch.commands())); });
  } catch (const Error& error) {
    log::Warning("the simulation '{}' is no longer recorded: {}", lane_.owner(), error.what());
  }
}

void Replay::Describe(v1::Simulation& description) const {
  if (steps_) description.set_steps_left(*steps_ - std::min(*steps_, steps_done_));
  description.set_steps_done(steps_done_);
  description.set_may_reset(next_ < end_of_resets_);
  DescribeHashChecks(description);
}

void Replay::DescribeHashChecks(v1::Simulation& description) const {
  if (hash_checks_) *description.mutable_replay() = *hash_checks_;
}

v1::Scene Replay::History() const {
  if (!history_.incomplete().empty()) {
    v1::Scene present = simulation_.Scene();
    present.set_steps(simulation_.step() - present.start_step());
    present.set_incomplete(history_.incomplete());
    return present;
  }
  v1::Scene scene = history_;
  const auto last_reset =
      std::find_if(log_.rbegin(), log_.rend(), [](const auto& entry) { return Resets(*entry); });
  for (const auto& entry : std::span(last_reset.base(), log_.end())) {
    if (!entry->has_hash()) *scene.add_commands() = *entry;
  }
  return scene;
}

v1::Scene Replay::PresentScene() const {
  v1::Scene scene = SceneWithAgentCount(simulation_);
  if (steps_) scene.set_steps(*steps_);
  return scene;
}

v1::Checkpoint Replay::CheckpointHeader() const {
  v1::Checkpoint header;
  v1::Scene& scene = *header.mutable_scene();
  scene.CopyFrom(simulation_.Scene());
  *scene.mutable_commands() = commands_;
  if (steps_) scene.set_steps(*steps_);
  if (hash_checks_) {
    scene.set_recorded_on(hash_checks_->recorded_on());
    scene.set_results_version(results_version_);
  }
  *header.mutable_history() = History();
  header.set_commands_done(next_);
  header.set_steps_done(steps_done_);
  return header;
}

void Replay::ExportRecording(Batch& batch, std::function<void(Archive)> deliver) const {
  auto log = log_;
  log.push_back(HashCommand(batch));
  batch.Then([recording = recording_.value(), log = std::move(log),
              deliver = std::move(deliver)]() mutable {
    v1::Scene& scene = *recording.header.mutable_scene();
    SetRecordedOn(recording.program->device.info(), scene);
    for (const auto& entry : log) *scene.add_commands() = *entry;
    deliver(std::move(recording));
  });
}

}  // namespace throng::engine
