#version 450
// Calls the model's `void FUNCTION(uint index)` in a whole workgroup for each entry of a table.

#include "model.glsl"

layout(local_size_x = 32) in;

void main() {
  team_member_ = int(gl_LocalInvocationID.x);
  team_size_ = int(gl_WorkGroupSize.x);
  random_stream = invocation_index();
  if (group_index() < uint(TABLE.length())) FUNCTION(group_index());
}
