#version 450
// Calls the model's `void FUNCTION(inout LINK_)` for each link of a set.

#include "model.glsl"

layout(local_size_x = AGENT_GROUP_SIZE) in;

void main() {
  random_stream = invocation_index();
  if (random_stream >= LINK_COUNT_) return;
  LINK_ link = LOAD_LINK_(random_stream);
  FUNCTION(link);
  STORE_LINK_(invocation_index(), link);
}
