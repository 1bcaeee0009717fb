#version 450
// Adds the coarser level's correction e, interpolated linearly but never across a wall:
//   u <- u + e + (e_x - e) / 4 + (e_y - e) / 4
// e is that of the coarse cell around it, and e_x and e_y are those of the nearest two beside that
// one, or e again where a wall is in the way.

#include "engine/poisson/level.glsl"
#include "engine/poisson/strip.glsl"

layout(r32f) readonly uniform image2D coarser_unknowns;

void main() {
  Strip strip;
  if (!find_strip(level_cells_per_tile, strip)) return;
  vec4 walls = shape_of_tile(strip.tile).walls;
  ivec2 cell = strip.top;
  do {
    ivec4 blocked = ivec4(walls * sides_on_tile_edge(cell, level_cells_per_tile));
    ivec2 coarse = cell >> 1;
    ivec2 beside = coarse + 2 * (cell & 1) - 1 + blocked.xz - blocked.yw;
    float e = imageLoad(coarser_unknowns, coarse).x;
    float e_x = imageLoad(coarser_unknowns, ivec2(beside.x, coarse.y)).x;
    float e_y = imageLoad(coarser_unknowns, ivec2(coarse.x, beside.y)).x;
    imageStore(level_unknowns, cell, imageLoad(level_unknowns, cell) + (0.5 * e + 0.25 * (e_x + e_y)));
  } while (++cell.y < strip.end);
}
