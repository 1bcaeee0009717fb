#version 450
// Calls the model's `void FUNCTION(uint index)` for each entry of a table, or `void FUNCTION()` once.

#include "model.glsl"

#ifdef TABLE
// Tables are mostly short, and narrow workgroups spread one over more of a GPU.
layout(local_size_x = 32) in;

void main() {
  random_stream = invocation_index();
  if (random_stream < uint(TABLE.length())) FUNCTION(random_stream);
}
#else
layout(local_size_x = 1) in;

void main() { FUNCTION(); }
#endif
