#version 450
// strip_sums = the sum of the squared residuals over the strip

#include "engine/poisson/level.glsl"
#include "engine/poisson/strip.glsl"

void main() {
  Strip strip;
  if (!find_strip(level_cells_per_tile, strip)) return;
  TileShape shape = shape_of_tile(strip.tile);
  float sum = 0.0;
  ivec2 cell = strip.top;
  do {
    float residual = residual_of(cell, shape);
    sum += residual * residual;
  } while (++cell.y < strip.end);
  imageStore(strip_sums, strip.number, vec4(sum));
}
