#include "server/runtime/journal.h"

#include <utility>

#include "server/program/results_version.h"

namespace throng::engine {
namespace {

// About 250,000 pointer moves: over an hour of unbroken strokes at 60 a second.
constexpr std::size_t kMostCommandBytes = 8 << 20;
// Rare enough that hashing costs under 1 % of the steps.
constexpr std::uint64_t kFewestStepsBetweenMarks = 100;
constexpr std::size_t kMostMarks = 1024;

}  // namespace

void NoteRecorder(const gpu::DeviceInfo& device, v1::Scene& scene) {
  scene.set_recorded_on(
      fmt::format("{}, driver {}, Throng {}", device.name, device.driver, THRONG_VERSION));
  scene.set_results_version(kResultsVersion);
}

void Journal::Begin(const Simulation& simulation, std::shared_ptr<const Snapshot> snapshot) {
  *this = {};
  start_.program = simulation.program();
  start_.snapshot = std::move(snapshot);
  *start_.header.mutable_scene() = simulation.Scene();
  steps_between_marks_ = kFewestStepsBetweenMarks;
}

void Journal::Add(const v1::Command& stamped) {
  commands_.push_back(stamped);
  command_bytes_ += stamped.ByteSizeLong();
}

bool Journal::full() const { return command_bytes_ > kMostCommandBytes; }

// A run of any length keeps its hashes evenly spread, by dropping every other one when they fill
// up.
void Journal::CountStep(const Simulation& simulation, Batch& batch) {
  if (++steps_ % steps_between_marks_ != 0) return;
  marks_.push_back(MarkHere(simulation, batch));
  if (marks_.size() < kMostMarks) return;
  for (std::size_t i = 0; i < kMostMarks / 2; ++i) marks_[i] = marks_[2 * i + 1];
  marks_.resize(kMostMarks / 2);
  steps_between_marks_ *= 2;
}

Journal::Mark Journal::MarkHere(const Simulation& simulation, Batch& batch) const {
  const auto hash = std::make_shared<std::string>();
  batch.Then([hash, reading = simulation.MeasureHash(batch.commands())] {
    *hash = Reductions::HashFrom(reading);
  });
  return {commands_.size(), simulation.step(), hash};
}

void Journal::Export(const Simulation& simulation, Batch& batch,
                     std::function<void(Archive)> on_exported) const {
  const auto journal = std::make_shared<Journal>(*this);
  journal->marks_.push_back(MarkHere(simulation, batch));
  batch.Then([journal, on_exported = std::move(on_exported)] {
    v1::Scene& scene = *journal->start_.header.mutable_scene();
    scene.set_steps(journal->steps_);
    NoteRecorder(journal->start_.program->device.info(), scene);
    std::size_t position = 0;
    for (const Mark& mark : journal->marks_) {
      while (position < mark.position)
        *scene.add_commands() = std::move(journal->commands_[position++]);
      v1::Command& check = *scene.add_commands();
      check.set_step(mark.step);
      check.set_hash(*mark.hash);
    }
    on_exported(std::move(journal->start_));
  });
}

}  // namespace throng::engine
