#version 450
// The box blur at radius 1, in one pass:
//   across(x, y) = grid(x - 1, y) + grid(x, y) + grid(x + 1, y)
//   mean(x, y)   = (across(x, y - 1) + across(x, y) + across(x, y + 1)) / 9
//   next(x, y)   = FUNCTION((x, y), grid(x, y), mean(x, y))
// Each invocation walks down RUN texels and keeps the last three rows' sums in registers.

#include "model.glsl"

layout(local_size_x = 256) in;

layout(FORMAT) writeonly uniform image2D blur_next;

// The sum of three texels in a row, and the middle one.
vec4 across(ivec3 columns, int row, out vec4 middle) {
  middle = imageLoad(GRID, ivec2(columns.y, row));
  return imageLoad(GRID, ivec2(columns.x, row)) + middle + imageLoad(GRID, ivec2(columns.z, row));
}

void main() {
  ivec2 size = grid_size(GRID);
  ivec2 texel = ivec2(gl_GlobalInvocationID.x, gl_WorkGroupID.y * RUN);
  if (texel.x >= size.x) return;
  ivec2 before = confine_texel(texel - 1, size);
  ivec3 columns = ivec3(before.x, texel.x, confine_texel(texel + 1, size).x);
  int past_last_row = confine_texel(size, size).y;

  vec4 value, value_below;
  vec4 above = across(columns, before.y, value), level = across(columns, texel.y, value);
  // A fixed count lets the driver unroll it. Vulkan drops the stores below the last row, so the
  // function must have no effect but its result.
  for (int i = 0; i < RUN; ++i, ++texel.y) {
    IF_CHECKED(if (texel.y >= size.y) break);
    vec4 below = across(columns, texel.y + 1 < size.y ? texel.y + 1 : past_last_row, value_below);
    random_stream = uint(texel.y * size.x + texel.x);
    random_draws = 0u;
    imageStore(blur_next, texel, vec4(FUNCTION(texel, TYPE(value), TYPE(above + level + below) / 9.0)));
    above = level;
    level = below;
    value = value_below;
  }
}
