#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "server/runtime/gpu_thread.h"
#include "server/simulation/simulation.h"

namespace throng::engine {

// Writes into the scene what its hashes depend on: the device, the driver and the results version.
void NoteRecorder(const gpu::DeviceInfo& device, v1::Scene& scene);

// The recording of a simulation: a start, every command since, and a hash now and then.
class Journal {
 public:
  // Forgets everything. Without a snapshot, the simulation must be at the start of its scene.
  void Begin(const Simulation& simulation, std::shared_ptr<const Snapshot> snapshot);
  void Add(const v1::Command& stamped);
  // Call it after each step.
  void CountStep(const Simulation& simulation, Batch& batch);

  // Whether it is time to begin again.
  bool full() const;

  // `on_exported` runs when the batch has, for the recording ends with the present hash.
  void Export(const Simulation& simulation, Batch& batch,
              std::function<void(Archive)> on_exported) const;

 private:
  struct Mark {
    // How many commands came before it.
    std::size_t position;
    std::uint64_t step;
    // Empty until its batch has run.
    std::shared_ptr<std::string> hash;
  };

  Mark MarkHere(const Simulation& simulation, Batch& batch) const;

  Archive start_;
  std::deque<v1::Command> commands_;
  std::size_t command_bytes_ = 0;
  std::uint64_t steps_ = 0;
  std::vector<Mark> marks_;
  std::uint64_t steps_between_marks_ = 0;
};

}  // namespace throng::engine
