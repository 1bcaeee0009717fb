#version 450
// The box blur at radius 1, in one pass:
//   across(x, y) = grid(x - 1, y) + grid(x, y) + grid(x + 1, y)
//   mean(x, y)   = (across(x, y - 1) + across(x, y) + across(x, y + 1)) / 9
//   next(x, y)   = FUNCTION((x, y), grid(x, y), mean(x, y))
// Each invocation walks down RUN texels and keeps the last three rows' sums in registers.

#include "model.glsl"

layout(local_size_x = 128) in;

layout(FORMAT) writeonly uniform image2D blur_next;

void main() {
  ivec2 size = grid_size(GRID);
  ivec2 texel = ivec2(gl_GlobalInvocationID.x, gl_WorkGroupID.y * RUN);
  if (texel.x >= size.x) return;
  int left = confine_texel(texel - 1, size).x, right = confine_texel(texel + 1, size).x;
  int first = texel.y, end = min(first + RUN, size.y);

  vec4 above = vec4(0), level = vec4(0), value = vec4(0);
  for (int y = first - 1; y <= end; ++y) {
    int row = confine_texel(ivec2(y), size).y;
    vec4 value_below = imageLoad(GRID, ivec2(texel.x, row));
    vec4 below = imageLoad(GRID, ivec2(left, row)) + value_below + imageLoad(GRID, ivec2(right, row));
    if (y > first) {
      texel.y = y - 1;
      random_stream = uint(texel.y * size.x + texel.x);
      random_draws = 0u;
      imageStore(blur_next, texel, vec4(FUNCTION(texel, TYPE(value), TYPE(above + level + below) / 9.0)));
    }
    above = level;
    level = below;
    value = value_below;
  }
}
