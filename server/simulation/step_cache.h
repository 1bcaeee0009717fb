#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "server/program/program.h"

namespace throng::engine {

// One step of one simulation: commands that many of its steps share, and what sets this one apart.
struct StepCue {
  // Turns the constants of one of those commands into this step's.
  void Stamp(std::span<std::byte> bytes) const;
  void AddTo(gpu::CommandList& list) const;

  std::shared_ptr<const gpu::CommandList> commands;
  RandomKeys keys;
  std::uint32_t step_number = 0;
  PointerState pointer;
  std::uint64_t workload = 0;
};

// Records a simulation's steps. While the parameters stay the same, steps differ only in a few
// constants and in which of a pair of arrays holds the state. So the passes record each kind of
// step once, and later steps are copies. A copy of the cache shares its recordings.
class StepCache {
 public:
  // The commands of a step from this state. It makes their swaps in the state.
  std::shared_ptr<const gpu::CommandList> Take(const Program& program,
                                               const model::Parameters& parameters, Storage& state,
                                               bool sort_due);
  // Call it when parameters, sizes or resources change.
  void Clear() { kinds_.clear(); }

 private:
  struct Kind;

  std::vector<std::shared_ptr<const Kind>> kinds_;
};

}  // namespace throng::engine
