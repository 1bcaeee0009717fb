// Kernels over cells give each invocation a strip, one cell wide and one tile high. It then looks up
// its tile once, and neighbouring invocations still read neighbouring texels.

layout(local_size_x = 64) in;

// One value for each strip of the finest level.
layout(r32f) uniform image2D strip_sums;

struct Strip {
  ivec2 number;  // its column of cells, and its row of tiles
  ivec2 tile;
  ivec2 top;  // its first cell
  int end;    // the row of cells below it
};

// False for an invocation past the last column.
bool find_strip(int cells_per_tile, out Strip strip) {
  strip.number = ivec2(gl_GlobalInvocationID.xy);
  strip.tile = ivec2(strip.number.x >> findLSB(cells_per_tile), strip.number.y);
  strip.top = strip.number * ivec2(1, cells_per_tile);
  strip.end = strip.top.y + cells_per_tile;
  return strip.tile.x < level_tiles.x;
}
