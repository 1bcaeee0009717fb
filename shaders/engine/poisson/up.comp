#version 450
// One level on the way up a V cycle. It adds the coarser level's correction e, interpolated linearly
// but never across a wall, and then smooths u:
//   u <- u + e + (e_x - e) / 4 + (e_y - e) / 4
// e is that of the coarse cell around it, and e_x and e_y are those of the nearest two beside that
// one, or e again where a wall is in the way.

#include "engine/poisson/patch.glsl"

layout(r32f) readonly uniform image2D coarser_unknowns;

// Those of the patch, in a ring of their neighbours.
float corrections[QUADS + 2][QUADS + 2];
#define E(x, y) corrections[(y) + 1][(x) + 1]

void load_corrections() {
  ivec4 open = 1 - ivec4(shape.walls * on_tile_edge);
  for_each_in_square(x, y, QUADS + 2) {
    ivec2 nearest = clamp(ivec2(x, y) - 1, -open.xz, QUADS - 1 + open.yw);
    corrections[y][x] = imageLoad(coarser_unknowns, (first_cell >> 1) + nearest).x;
  }
}

float correction_at(int x, int y) {
  ivec2 own = ivec2(x, y) >> 1, beside = own + 2 * (ivec2(x, y) & 1) - 1;
  return 0.5 * E(own.x, own.y) + 0.25 * (E(beside.x, own.y) + E(own.x, beside.y));
}

void main() {
  begin_patch();
  load_corrections();
  for_each_quad(x, y) {
    vec4 quad = imageLoad(level_smoothed, (first_cell >> 1) + ivec2(x, y));
    for_each_in_square(i, j, 2) {
      U(2 * x + i, 2 * y + j) = quad[place_in_quad(i, j)] + correction_at(2 * x + i, 2 * y + j);
    }
  }

  [[unroll]] for (int sweep = 0; sweep < SWEEPS; ++sweep) {
    trade(BLACK);
    relax(RED);
    trade(RED);
    relax(BLACK);
  }

  if (!is_stored) return;
  for_each_cell(x, y) imageStore(level_unknowns, first_cell + ivec2(x, y), vec4(U(x, y)));
}
