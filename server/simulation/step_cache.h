#pragma once

#include <memory>
#include <vector>

#include "server/program/program.h"

namespace throng::engine {

// Records a simulation's steps. While the parameters stay the same, steps differ only in a few
// constants and in which of a pair of arrays holds the state. So the passes record each kind of
// step once, and later steps are copies. A copy of the cache shares its recordings.
class StepCache {
 public:
  // Adds a step to the context's commands, and makes its swaps in the context's state.
  void Record(const Program& program, const PassContext& context, const RandomKeys& keys);
  // Call it when parameters or sizes change.
  void Clear() { kinds_.clear(); }

 private:
  struct Kind;

  const Kind& FindOrRecord(const Program& program, const PassContext& context);

  std::vector<std::shared_ptr<const Kind>> kinds_;
};

}  // namespace throng::engine
