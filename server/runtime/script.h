#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "server/runtime/gpu_thread.h"
#include "server/simulation/simulation.h"
#include "throng/v1/checkpoint.pb.h"

namespace throng::engine {

inline bool Resets(const v1::Command& command) {
  return command.has_restart() || command.parameters().reset();
}

// The commands of a scene or a recording, and how far a simulation has got through them.
class Script {
 public:
  // Throws Error for a command that is out of order or not valid.
  Script(const v1::Checkpoint& start, std::shared_ptr<const Program> program);

  // For values that the user gives at this step. Throws Error, naming the command, if one of them
  // is not a look and would be replaced without leaving a trace.
  void RefuseReplaced(const model::Values& values, std::uint64_t step, bool from_start) const;
  // The looks among the values hold from here on, whatever the commands would make of them.
  void KeepLooks(const model::Values& values);

  // Takes the next command if it is due, or returns null. Hashes that are due before it are checked
  // in this batch.
  const v1::Command* TakeDue(const Simulation& simulation, Batch& batch);
  void CountStep() { ++steps_done_; }
  // Starts again, for a reset that is not the script's own. Its hashes then no longer apply.
  void Rewind();
  // For a change of the model, after which they cannot match.
  void IgnoreHashes() { replay_.reset(); }

  // Whether a release without a results version recorded it. Its commands then ran just as they
  // stand: presets were not made whole, and no speed was refused.
  bool verbatim() const { return verbatim_; }
  std::optional<std::uint64_t> steps() const { return steps_; }
  void Describe(v1::Simulation& description) const;
  // Adds what it has learnt from the batches that have run so far.
  void DescribeReplay(v1::Simulation& description) const;
  void Save(v1::Checkpoint& checkpoint) const;

 private:
  void FindResets();
  bool IsLook(std::string_view key) const;

  std::shared_ptr<const Program> program_;
  google::protobuf::RepeatedPtrField<v1::Command> commands_;
  int next_ = 0;
  // No command from here on resets the simulation.
  int end_of_resets_ = 0;
  std::optional<std::uint64_t> steps_;
  std::uint64_t steps_done_;
  std::uint32_t results_version_;
  bool verbatim_;
  // Null unless there are hashes. Batches fill it in as they finish.
  std::shared_ptr<v1::Replay> replay_;
};

}  // namespace throng::engine
