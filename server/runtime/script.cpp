#include "server/runtime/script.h"

#include <algorithm>
#include <utility>

#include "server/base/names.h"
#include "server/base/printable.h"
#include "server/program/results_version.h"
#include "server/program/scene_origins.h"
#include "server/simulation/overrides.h"

namespace throng::engine {
namespace {

bool Sets(const v1::Command& command, std::string_view key) {
  const v1::ParameterChange& change = command.parameters();
  return !change.preset().empty() || std::ranges::any_of(change.params(), [&](const auto& it) {
    return Overlap(it.first, key);
  });
}

void CheckCommands(const v1::Scene& scene, const v1::Model& model) {
  const model::Parameters defaults(model);
  std::uint64_t earliest = 0;
  for (int i = 0; i < scene.commands_size(); ++i) {
    const v1::Command& command = scene.commands(i);
    Blaming(scene, fmt::format("commands.{}", i), [&] {
      try {
        if (command.step() < earliest) throw Invalid("it comes after one at step {}", earliest);
        if (command.has_pointer()) PointerQueue().Apply(model, command.pointer());
        if (command.has_parameters()) {
          const std::string& preset = command.parameters().preset();
          (preset.empty() ? defaults : model::Parameters(model, preset))
              .With(command.parameters().params());
        }
        if (command.change_case() == v1::Command::CHANGE_NOT_SET) {
          throw Invalid("it needs one of parameters, pointer, restart and hash");
        }
      } catch (const Error& error) {
        throw Invalid("the command at step {}: {}", command.step(), error.what());
      }
    });
    earliest = Resets(command) ? 0 : command.step();
  }
}

}  // namespace

Script::Script(const v1::Checkpoint& start, std::shared_ptr<const Program> program)
    : program_(std::move(program)),
      commands_(start.scene().commands()),
      next_(static_cast<int>(std::min<std::uint64_t>(start.commands_done(), commands_.size()))),
      steps_done_(start.steps_done()),
      results_version_(start.scene().results_version()),
      verbatim_(results_version_ == 0 && !start.scene().recorded_on().empty()) {
  CheckCommands(start.scene(), program_->description());
  FindResets();
  if (start.scene().has_steps()) steps_ = start.scene().steps();
  if (std::any_of(commands_.begin() + next_, commands_.end(),
                  std::mem_fn(&v1::Command::has_hash))) {
    replay_ = std::make_shared<v1::Replay>();
    replay_->set_recorded_on(Printable(start.scene().recorded_on()));
    replay_->set_results_corrected(results_version_ < kResultsVersion);
  }
}

// A preset resets the simulation if one of its values needs that.
void Script::FindResets() {
  end_of_resets_ = 0;
  for (int i = 0; i < commands_.size(); ++i) {
    if (Resets(commands_[i]) || !commands_[i].parameters().preset().empty()) end_of_resets_ = i + 1;
  }
}

bool Script::IsLook(std::string_view key) const {
  const v1::Parameter* parameter =
      FindNamed(program_->description().parameters(), key.substr(0, key.find('.')));
  return parameter && parameter->kind() == v1::Parameter::KIND_LOOK;
}

// A value leaves a trace if some step uses it, and no reset comes after its replacement.
void Script::RefuseReplaced(const model::Values& values, std::uint64_t step,
                            bool from_start) const {
  bool reset_follows = false;
  for (int i = commands_.size() - 1; i >= (from_start ? 0 : next_) && !values.empty(); --i) {
    const v1::Command& command = commands_[i];
    reset_follows = reset_follows || Resets(command);
    if (!reset_follows && command.step() > step) continue;
    for (const auto& [key, value] : values) {
      if (!Sets(command, key) || IsLook(key)) continue;
      throw Invalid(
          "the command at step {} of the scene or recording sets {}, and would replace the value "
          "that you give; start from a scene without it",
          command.step(), key);
    }
  }
}

void Script::KeepLooks(const model::Values& values) {
  model::Values looks;
  for (const auto& entry : values) {
    if (IsLook(entry.first)) looks.insert(entry);
  }
  if (looks.empty()) return;
  for (v1::Command& command : commands_) {
    if (std::ranges::any_of(looks, [&](const auto& look) { return Sets(command, look.first); })) {
      Override(*command.mutable_parameters()->mutable_params(), looks);
    }
  }
}

const v1::Command* Script::TakeDue(const Simulation& simulation, Batch& batch) {
  while (next_ < commands_.size() && commands_[next_].step() <= simulation.step()) {
    const v1::Command& command = commands_[next_++];
    if (!command.has_hash()) return &command;
    if (!replay_ || replay_->has_diverged_step()) continue;
    batch.Then([replay = replay_, command, reading = simulation.MeasureHash(batch.commands())] {
      if (replay->has_diverged_step()) return;
      if (Reductions::HashFrom(reading) == command.hash()) {
        replay->set_hashes_matched(replay->hashes_matched() + 1);
        replay->set_matched_step(command.step());
      } else {
        replay->set_diverged_step(command.step());
      }
    });
  }
  return nullptr;
}

void Script::Rewind() {
  commands_.erase(
      std::remove_if(commands_.begin(), commands_.end(), std::mem_fn(&v1::Command::has_hash)),
      commands_.end());
  FindResets();
  replay_.reset();
  next_ = 0;
  steps_done_ = 0;
}

void Script::Describe(v1::Simulation& description) const {
  if (steps_) description.set_steps_left(*steps_ - std::min(*steps_, steps_done_));
  description.set_steps_done(steps_done_);
  description.set_may_reset(next_ < end_of_resets_);
  DescribeReplay(description);
}

void Script::DescribeReplay(v1::Simulation& description) const {
  if (replay_) *description.mutable_replay() = *replay_;
}

void Script::Save(v1::Checkpoint& checkpoint) const {
  v1::Scene& scene = *checkpoint.mutable_scene();
  *scene.mutable_commands() = commands_;
  if (steps_) scene.set_steps(*steps_);
  if (replay_) {
    scene.set_recorded_on(replay_->recorded_on());
    scene.set_results_version(results_version_);
  }
  checkpoint.set_commands_done(next_);
  checkpoint.set_steps_done(steps_done_);
}

}  // namespace throng::engine
