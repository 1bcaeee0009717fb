#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "server/runtime/lane.h"
#include "server/runtime/past.h"
#include "server/runtime/scene_commands.h"
#include "server/simulation/archive.h"
#include "server/simulation/simulation.h"
#include "throng/v1/checkpoint.pb.h"

namespace throng::engine {

// What an edit replaces: an input or a grid, and the client's file if the data is from one.
struct EditSource {
  std::string input;
  std::string path;
};

// Writes into the scene what its hashes depend on: the device, the driver and the results version.
void SetRecordedOn(const gpu::DeviceInfo& device, v1::Scene& scene);

// The commands of one simulation: those of its scene, which it applies as they fall due, and a log
// of all that have been applied. From the log come three ways to repeat the run:
// - The history is a scene that starts at the last reset. Pictures carry it.
// - The recording starts from a snapshot if need be, so it can follow what no scene can say.
// - The past stays on the server, and leads back to any step since the last reset or edit.
class Replay {
 public:
  // For a simulation just made from `start`. Throws Error if the scene's commands are not valid, or
  // if the scene would replace one of the overrides.
  Replay(const Archive& start, Simulation& simulation, Lane& lane);

  // A user's command, made whole and stamped with the step. Throws Error if it is to be refused.
  v1::Command Prepare(const v1::Command& asked) const;
  // Throws Error if the simulation's agents cannot move as they should.
  void CheckMotion() const;
  // Applies the scene's commands that are due, and checks its hashes. Returns whether any applied.
  bool ApplyDue(Batch& batch);

  // Call one of these after each change that is not the scene's own.
  void LogCommand(const v1::Command& prepared, Effects effects);
  void LogStep(Batch& batch);
  void LogEdit(const EditSource& source);
  void LogReload(bool restarted);

  void Describe(v1::Simulation& description) const;
  // Adds what the batches that have run so far have found.
  void DescribeHashChecks(v1::Simulation& description) const;
  // If no scene leads to the present state, it has the present parameters, and says why.
  v1::Scene History() const;
  // The scene that starts as a reset would, with the files that it was started with.
  v1::Scene PresentScene() const;
  v1::Checkpoint CheckpointHeader() const;
  // False if there was no memory for the snapshot that it would start from.
  bool has_recording() const { return recording_.has_value(); }
  // `deliver` runs when the batch has, for the recording ends with the present hash.
  void ExportRecording(Batch& batch, std::function<void(Archive)> deliver) const;
  // A reset or an edit puts another in its place.
  const std::shared_ptr<Past>& past() const { return past_; }

 private:
  void CheckHash(const v1::Command& expected, Batch& batch);
  void FindResets();
  // For a reset that is not the scene's own, after which its hashes no longer apply.
  void Rewind();
  void Log(const v1::Command& stamped, Effects effects);
  // A command whose hash is filled in when the batch has run.
  std::shared_ptr<v1::Command> HashCommand(Batch& batch) const;
  void BeginHistory();
  void BreakHistory(const std::string& reason);
  // The history keeps what it needs of it.
  void ClearLog();
  void BeginRecording(std::shared_ptr<const Snapshot> snapshot);
  void RecordFromHere();

  Simulation& simulation_;
  Lane& lane_;

  // The scene that it was started with, and how far it has got through that.
  std::shared_ptr<const Program> program_;
  Commands commands_;
  std::optional<std::uint64_t> steps_;
  std::uint32_t results_version_;
  bool verbatim_;
  int next_;
  std::uint64_t steps_done_;
  // No command from here on resets the simulation.
  int end_of_resets_ = 0;
  // Null unless there are hashes. Batches fill it in as they finish.
  std::shared_ptr<v1::Replay> hash_checks_;

  // Every command since the recording began, and a hash now and then.
  std::vector<std::shared_ptr<v1::Command>> log_;
  std::size_t log_bytes_ = 0;
  std::uint64_t steps_between_hashes_ = 0;
  // These two lack the commands that are in the log.
  std::optional<Archive> recording_;
  v1::Scene history_;
  // Of all the history's commands.
  std::size_t history_bytes_ = 0;
  std::shared_ptr<Past> past_;
};

}  // namespace throng::engine
