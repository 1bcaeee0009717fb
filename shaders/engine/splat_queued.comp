#version 450
// Rasterises the large shapes. Workgroups along x take the shapes in turn, and the `sharers` along y
// share the rows of each.

#define ARGUMENTS int sharers;
#include "prelude.glsl"
#include "lib/shapes.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

void main() {
  int rows_apart = OPAQUE(arguments.sharers) * int(gl_WorkGroupSize.y);
  uint shapes = min(queue_arrivals, uint(queued_shapes.length()));
  for (uint i = gl_WorkGroupID.x; i < shapes; i += MOST_GROUPS_) {
    Shape shape = queued_shapes[i];
    ivec4 bounds = shape_bounds(shape);
    for (int y = bounds.y + int(gl_GlobalInvocationID.y); y < bounds.w; y += rows_apart) {
      for (int x = bounds.x + int(gl_LocalInvocationID.x); x < bounds.z; x += int(gl_WorkGroupSize.x)) {
        add_ink(shape, ivec2(x, y));
      }
    }
  }
}
