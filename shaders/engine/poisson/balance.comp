#version 450
// A sealed region has a solution only if its sources and inflow cancel, so
//   b <- b - the mean of b over the region
//   strip_sums = the sum of b^2 over the strip

#include "engine/poisson/level.glsl"
#include "engine/poisson/strip.glsl"

layout(r32f) readonly uniform image2D region_means;

void main() {
  Strip strip;
  if (!find_strip(level_cells_per_tile, strip)) return;
  float mean = imageLoad(region_means, strip.tile).x, sum = 0.0;
  ivec2 cell = strip.top;
  do {
    float b = imageLoad(level_right_side, cell).x - mean;
    imageStore(level_right_side, cell, vec4(b));
    sum += b * b;
  } while (++cell.y < strip.end);
  imageStore(strip_sums, strip.number, vec4(sum));
}
