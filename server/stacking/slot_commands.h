#pragma once

#include <cstdint>
#include <vector>

#include "server/gpu/commands.h"
#include "server/gpu/stack.h"

namespace throng::stacking {

// The same resource of each world.
using EachWorld = std::vector<const gpu::Resource*>;

// Adds clears and copies for many worlds to a list, in as few commands as their slots allow.
class SlotCommands {
 public:
  // No new stack takes the device's memory in use past `most_used_bytes`.
  SlotCommands(gpu::CommandList& commands, std::uint64_t most_used_bytes)
      : commands_(commands), most_used_bytes_(most_used_bytes) {}

  // The stack that these placeholders are in. It is made, with a slot for each, when they are first
  // used. Throws Error if they are not all in one, or there is no room.
  const gpu::Stack& StackOf(const EachWorld& placeholders);

  void Clear(const EachWorld& targets);
  // Either side may be real staging buffers.
  void Copy(const EachWorld& sources, const EachWorld& targets);
  void Write(const std::vector<const gpu::Command::Write*>& writes);

 private:
  // Lays staging buffers out as their originals are, so that one copy serves them all.
  void Mirror(const EachWorld& staging, const EachWorld& originals);

  gpu::CommandList& commands_;
  std::uint64_t most_used_bytes_;
};

}  // namespace throng::stacking
