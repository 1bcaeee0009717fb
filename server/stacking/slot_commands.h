#pragma once

#include <vector>

#include "server/gpu/commands.h"
#include "server/gpu/stack.h"

// Clears and copies for many worlds, in as few commands as their slots allow.
namespace throng::stacking {

// The same resource of each world.
using EachWorld = std::vector<const gpu::Resource*>;

// The stack that these placeholders are in. It is made, with a slot for each, when they are first
// used. Throws Error if they are not all in one.
const gpu::Stack& StackOf(const EachWorld& placeholders, gpu::CommandList& commands);

void ClearEach(const EachWorld& targets, gpu::CommandList& commands);
// Either side may be real staging buffers.
void CopyEach(const EachWorld& sources, const EachWorld& targets, gpu::CommandList& commands);
void WriteEach(const std::vector<const gpu::Command::Write*>& writes, gpu::CommandList& commands);

}  // namespace throng::stacking
