#version 450
// Notes each tile's walls and corners, so that the other kernels need one load for them, and whether
// any differ from those of the solve before.

#include "engine/poisson/tiles.glsl"

layout(r32ui) readonly uniform uimage2DArray tile_walls;
#define WALLS tile_walls
#include "lib/walls.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

buffer graph_status { uint walls_changed; };

// Makes every shape differ from the zeros of new storage.
const uint NOTED = 1u << 16;

uint kind_of_corner(ivec2 tile) {
  ivec4 arms = ivec4(walls_from_corner(tile));
  int level = arms.x + arms.y, upright = arms.z + arms.w;
  return level + upright == 1 ? CORNER_TIP : level == 1 && upright == 1 ? CORNER_BEND : 0u;
}

void main() {
  ivec2 tile = ivec2(gl_GlobalInvocationID.xy);
  if (!is_tile(tile)) return;
  uvec4 walls = uvec4(walls_around(tile));
  uint bits = NOTED;
  for (int i = 0; i < 4; ++i) bits |= (walls[i] | kind_of_corner(tile + ivec2(i & 1, i >> 1)) << 8) << 2 * i;
  if (bits == imageLoad(tile_shapes, ivec3(tile, 0)).x) return;
  imageStore(tile_shapes, ivec3(tile, 0), uvec4(bits));
  atomicOr(walls_changed, 1u);
}
