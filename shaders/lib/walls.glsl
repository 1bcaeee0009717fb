// Thin walls on the edges of square tiles, as the poisson primitive reads them. A grid of uint holds
// these bits for each tile. The rim of the grid is a wall whatever its bits say.
//
// Define WALLS as the grid's image, such as grid_walls, and then include this file.

#ifndef WALLS_GLSL
#define WALLS_GLSL

const uint WALL_RIGHT = 1u;
const uint WALL_BELOW = 2u;

ivec2 tile_count() { return grid_size(WALLS); }

bool is_tile(ivec2 tile) { return tile == clamp(tile, ivec2(0), tile_count() - 1); }

// Whether a wall parts two tiles that share an edge. No tile is parted from itself.
bool wall_between(ivec2 a, ivec2 b) {
  uint bits = imageLoad(WALLS, ivec3(clamp(min(a, b), ivec2(0), tile_count() - 1), 0)).x;
  bool built = (bits & (a.x != b.x ? WALL_RIGHT : WALL_BELOW)) != 0u;
  return a != b && (is_tile(a) != is_tile(b) || (is_tile(a) && built));
}

// The walls to a tile's left, right, top and bottom.
bvec4 walls_around(ivec2 tile) {
  return bvec4(wall_between(tile, tile - ivec2(1, 0)), wall_between(tile, tile + ivec2(1, 0)),
               wall_between(tile, tile - ivec2(0, 1)), wall_between(tile, tile + ivec2(0, 1)));
}

// The walls that run left, right, up and down from a tile's top left corner.
bvec4 walls_from_corner(ivec2 tile) {
  ivec2 left = tile - ivec2(1, 0), above = tile - ivec2(0, 1);
  return bvec4(wall_between(left, tile - 1), wall_between(tile, above),
               wall_between(above, tile - 1), wall_between(tile, left));
}

#endif
