#version 450
// One level on the way down a V cycle. It smooths u, which starts as 0 on all but the finest level,
// and hands the residual to the level with cells twice as large. For each of those:
//   b = the sum of its four cells' residuals

#include "engine/poisson/patch.glsl"

#if PATCH == 2
// The coarser level is that of the tiles, which has no quads.
layout(r32f) writeonly uniform image2D coarser_right_side;
#else
layout(rgba32f) writeonly uniform image2D coarser_right_side;
#endif

void load(int x, int y) {
  U(x, y) = 0.0;
  if (is_finest) U(x, y) = imageLoad(level_unknowns, clamp(first_cell + ivec2(x, y), ivec2(0), level_size - 1)).x;
}

void main() {
  begin_patch();
  for_each_cell(x, y) load(x, y);
  for_each_cell_of(RED, x, y) {
    if (x == 0) load(-1, y);
    if (x == PATCH - 1) load(PATCH, y);
    if (y == 0) load(x, -1);
    if (y == PATCH - 1) load(x, PATCH);
  }

  [[unroll]] for (int sweep = 0; sweep < SWEEPS; ++sweep) {
    relax(RED);
    trade(RED);
    relax(BLACK);
    trade(BLACK);
  }

  if (!is_stored) return;
  vec4 coarse = vec4(0);
  for_each_quad(x, y) {
    vec4 quad;
    for_each_in_square(i, j, 2) {
      quad[place_in_quad(i, j)] = U(2 * x + i, 2 * y + j);
      coarse[place_in_quad(x, y)] += residual_at(2 * x + i, 2 * y + j);
    }
    imageStore(level_smoothed, (first_cell >> 1) + ivec2(x, y), quad);
  }
  imageStore(coarser_right_side, first_cell / PATCH, coarse);
}
