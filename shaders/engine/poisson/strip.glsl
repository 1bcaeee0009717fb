// Gives each invocation a strip of cells, one quad wide and one tile high. It then looks up its tile
// once, and neighbouring invocations still read neighbouring texels.

struct Strip {
  ivec2 number;  // its column of quads, and its row of tiles
  ivec2 tile;
  ivec2 top;  // its first cell
  int end;    // the row of cells below it
};

// False for an invocation outside the grid.
bool find_strip(out Strip strip) {
  strip.number = ivec2(gl_GlobalInvocationID.xy);
  strip.top = strip.number * ivec2(2, level_cells_per_tile);
  strip.tile = strip.top >> findLSB(level_cells_per_tile);
  strip.end = strip.top.y + level_cells_per_tile;
  return all(lessThan(strip.tile, level_tiles));
}
