#include "server/engine/script.h"

#include <algorithm>

#include "server/engine/origins.h"

namespace throng::engine {
namespace {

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

Script::Script(const v1::Checkpoint& start, const v1::Model& model)
    : commands_(start.scene().commands()),
      next_(static_cast<int>(std::min<std::uint64_t>(start.commands_done(), commands_.size()))),
      steps_done_(start.steps_done()) {
  CheckCommands(start.scene(), model);
  if (start.scene().has_steps()) steps_ = start.scene().steps();
  if (std::any_of(commands_.begin() + next_, commands_.end(),
                  std::mem_fn(&v1::Command::has_hash))) {
    replay_ = std::make_shared<v1::Replay>();
    replay_->set_recorded_on(start.scene().recorded_on());
  }
}

const v1::Command* Script::TakeDue(const Simulation& simulation, Batch& batch) {
  while (next_ < commands_.size() && commands_[next_].step() <= simulation.step()) {
    const v1::Command& command = commands_[next_++];
    if (!command.has_hash()) return &command;
    if (!replay_ || replay_->has_diverged_step()) continue;
    batch.Then([replay = replay_, command, reading = simulation.MeasureHash(batch.commands())] {
      if (replay->has_diverged_step()) return;
      if (Gauges::HashFrom(reading) == command.hash()) {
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
  replay_.reset();
  next_ = 0;
  steps_done_ = 0;
}

void Script::Describe(v1::Simulation& description) const {
  if (steps_) description.set_steps_left(*steps_ - std::min(*steps_, steps_done_));
  DescribeReplay(description);
}

void Script::DescribeReplay(v1::Simulation& description) const {
  if (replay_) *description.mutable_replay() = *replay_;
}

void Script::Save(v1::Checkpoint& checkpoint) const {
  v1::Scene& scene = *checkpoint.mutable_scene();
  *scene.mutable_commands() = commands_;
  if (steps_) scene.set_steps(*steps_);
  if (replay_) scene.set_recorded_on(replay_->recorded_on());
  checkpoint.set_commands_done(next_);
  checkpoint.set_steps_done(steps_done_);
}

}  // namespace throng::engine
