#pragma once

#include <cstdint>
#include <vector>

#include "server/inputs/inputs.h"
#include "throng/v1/checkpoint.pb.h"

namespace throng::engine {

// A simulation's state in main memory. Read it once the command list that made it has run.
struct Snapshot {
  // Copies the resources that the schema marks as saved, in order of name.
  void Take(const model::StateSchema& schema, const Storage& storage, gpu::CommandList& commands);
  // Overwrites those of the storage's resources that it has.
  void Restore(const Storage& storage, gpu::CommandList& commands) const;

  v1::State state;
  // One for each of the state's arrays.
  std::vector<gpu::Buffer> contents;
  // In place of the state's own.
  Inputs inputs;
};

// As a checkpoint states it.
std::vector<std::uint64_t> ShapeOf(const Allocation& allocation);

}  // namespace throng::engine
