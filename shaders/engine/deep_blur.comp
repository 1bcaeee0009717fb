#version 450
// The box blur of a 3D grid, as a pass along each axis:
//   rods(p)  = sum of grid(p + i x),  |i| <= r
//   slabs(p) = sum of rods(p + i y)
//   grid(p) <- FUNCTION(p, grid(p), sum of slabs(p + i z) / (2r + 1)^3)

#define ARGUMENTS int radius; int axis;
#include "model.glsl"

layout(local_size_x = 64) in;

layout(FORMAT) readonly uniform image2DArray blur_terms;
layout(FORMAT) writeonly uniform image2DArray blur_sums;

void main() {
  ivec3 size = ivec3(grid_size(blur_terms), imageSize(blur_terms).z);
  random_stream = invocation_index();
  ivec3 texel = numbered_place_(random_stream, size);
  if (texel.z >= size.z) return;
  ivec3 along = ivec3(equal(ivec3(0, 1, 2), ivec3(OPAQUE(arguments.axis))));
  int r = OPAQUE(arguments.radius);

  vec4 sum = vec4(0);
  for (int i = -r; i <= r; ++i) sum += imageLoad(blur_terms, confine_texel(texel + i * along, size));
#ifdef LAST_AXIS
  float side = float(2 * r + 1);
  imageStore(GRID, texel, vec4(FUNCTION(texel, TYPE(imageLoad(GRID, texel)), TYPE(sum) / (side * side * side))));
#else
  imageStore(blur_sums, texel, sum);
#endif
}
