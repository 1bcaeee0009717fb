#version 450
// Half a sweep of red-black Gauss-Seidel, over-relaxed. For the cells where x + y + colour is even:
//   u <- u + OVER_RELAXATION (sum of c (u_j - u) - b) / sum of c
// They read only cells of the other colour, so the order of the invocations cannot matter.

#include "engine/poisson/level.glsl"
#include "engine/poisson/strip.glsl"

const float OVER_RELAXATION = 1.2;

void main() {
  Strip strip;
  if (!find_strip(level_cells_per_tile, strip)) return;
  TileShape shape = shape_of_tile(strip.tile);
  int colour = OPAQUE(arguments.option);
  ivec2 cell = strip.top + ivec2(0, (strip.top.x + colour) & 1);
  do {
    vec4 c = conductances_of(cell, shape);
    float own = imageLoad(level_unknowns, cell).x;
    float excess = net_flow(cell, own, c) - imageLoad(level_right_side, cell).x;
    imageStore(level_unknowns, cell, vec4(own + OVER_RELAXATION * excess / (c.x + c.y + c.z + c.w)));
    cell.y += 2;
  } while (cell.y < strip.end);
}
