#version 450
// Hands the residual down to the level with cells twice as large. For each of those:
//   b = the sum of its four cells' residuals,   u = 0

#include "engine/poisson/level.glsl"
#include "engine/poisson/strip.glsl"

layout(r32f) writeonly uniform image2D coarser_unknowns;
layout(r32f) writeonly uniform image2D coarser_right_side;

void main() {
  Strip strip;
  if (!find_strip(level_cells_per_tile >> 1, strip)) return;
  TileShape shape = shape_of_tile(strip.tile);
  ivec2 coarse = strip.top;
  do {
    ivec2 cell = 2 * coarse;
    float sum = residual_of(cell, shape) + residual_of(cell + ivec2(1, 0), shape) +
                residual_of(cell + ivec2(0, 1), shape) + residual_of(cell + 1, shape);
    imageStore(coarser_right_side, coarse, vec4(sum));
    imageStore(coarser_unknowns, coarse, vec4(0));
  } while (++coarse.y < strip.end);
}
