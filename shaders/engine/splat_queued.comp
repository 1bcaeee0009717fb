#version 450
// Rasterises the large shapes. Workgroups along x take one shape each, and those along y share its
// rows.

#include "prelude.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

void main() {
  Shape shape = queued_shapes[gl_WorkGroupID.x];
  ivec4 bounds = shape_bounds(shape);
  int rows_apart = int(gl_NumWorkGroups.y * gl_WorkGroupSize.y);
  for (int y = bounds.y + int(gl_GlobalInvocationID.y); y < bounds.w; y += rows_apart) {
    for (int x = bounds.x + int(gl_LocalInvocationID.x); x < bounds.z; x += int(gl_WorkGroupSize.x)) {
      add_ink(shape, ivec2(x, y));
    }
  }
}
