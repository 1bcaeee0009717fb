#version 450
// Calls the model's `void FUNCTION(ivec3 texel)` for each texel of a 3D grid.
#include "model.glsl"

layout(local_size_x = 64) in;

void main() {
  ivec3 size = ivec3(grid_size(GRID), imageSize(GRID).z);
  random_stream = invocation_index();
  ivec3 texel = numbered_place_(random_stream, size);
  if (texel.z < size.z) FUNCTION(texel);
}
