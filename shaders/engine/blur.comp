#version 450
// The box blur, as a pass along x and then one along y:
//   across(x, y) = sum of grid(x + i, y),  |i| <= r
//   mean(x, y)   = sum of across(x, y + j) / (2r + 1)^2,  |j| <= r
//   grid(x, y)  <- FUNCTION((x, y), grid(x, y), mean(x, y))
// Each invocation slides the window along RUN texels, adding one and dropping one, so the cost
// hardly depends on r. Starting afresh on each run keeps rounding errors small and local.

#define ARGUMENTS int radius;
#include "model.glsl"

layout(FORMAT) uniform image2D blur_across;

// Only a device that stores grids row by row has them padded.
#define BY_ROWS (GRID_PADDING > 0)

// Either way a workgroup moves along rows, as memory does. A GPU needs many workgroups to be busy.
#if ALONG_Y
layout(local_size_x = BY_ROWS ? 256 : 64) in;
#define SOURCE blur_across
const ivec2 ALONG = ivec2(0, 1);
#else
layout(local_size_x = 8, local_size_y = 16) in;
#define SOURCE GRID
const ivec2 ALONG = ivec2(1, 0);
#endif

// lavapipe runs eight invocations at a time up to the next barrier, so without any it would read
// memory in narrow columns.
#if ALONG_Y && BY_ROWS
#define KEEP_ABREAST if ((i & 3) == 3) barrier()
#else
#define KEEP_ABREAST
#endif

void main() {
  ivec2 size = grid_size(GRID);
  ivec2 texel = int(gl_GlobalInvocationID.x) * ALONG.yx + int(gl_GlobalInvocationID.y) * RUN * ALONG;
  int r = arguments.radius;

  vec4 sum = vec4(0);
  for (int i = -r; i < r; ++i) {
    sum += imageLoad(SOURCE, confine_texel(texel + i * ALONG, size));
    KEEP_ABREAST;
  }
  for (int i = 0; i < RUN; ++i, texel += ALONG) {
    sum += imageLoad(SOURCE, confine_texel(texel + r * ALONG, size));
    if (all(lessThan(texel, size))) {
#if ALONG_Y
      random_stream = uint(texel.y * size.x + texel.x);
      random_draws = 0u;
      TYPE mean = TYPE(sum) / float((2 * r + 1) * (2 * r + 1));
      imageStore(GRID, texel, vec4(FUNCTION(texel, TYPE(imageLoad(GRID, texel)), mean)));
#else
      imageStore(blur_across, texel, sum);
#endif
    }
    sum -= imageLoad(SOURCE, confine_texel(texel - r * ALONG, size));
    KEEP_ABREAST;
  }
}
