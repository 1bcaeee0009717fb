#version 450
// Calls the model's `void FUNCTION(ivec2 texel)` for each texel of a grid.

#include "model.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

void main() {
  ivec2 texel = ivec2(gl_GlobalInvocationID.xy), size = grid_size(GRID);
  if (any(greaterThanEqual(texel, size))) return;
  random_stream = uint(texel.y * size.x + texel.x);
  FUNCTION(texel);
}
