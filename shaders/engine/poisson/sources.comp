#version 450
// The right side of laplacian(u) = S. Across a wall with inflow q the neighbour counts as u - h q, so
//   b = h^2 S + h q (the number of the cell's walls),   S = FUNCTION(cell),   q = INFLOW(tile)
//   strip_sums = the mean of b over the strip

#include "engine/poisson/tiles.glsl"
#include "engine/poisson/strip.glsl"

layout(local_size_x = 64) in;

layout(r32f) writeonly uniform image2D level_right_side;
layout(r32f) writeonly uniform image2D strip_sums;

void main() {
  Strip strip;
  if (!find_strip(strip)) return;
  float h = world_size.x / float(level_size.x), sum = 0.0;
  random_stream = uint(strip.tile.y * level_tiles.x + strip.tile.x);
  vec4 inflows = h * INFLOW(strip.tile) * shape_of_tile(strip.tile).walls;

  ivec2 cell = strip.top;
  do {
    random_stream = uint(cell.y * level_size.x + cell.x);
    random_draws = 0u;
    float b = h * h * FUNCTION(cell) + dot(inflows, sides_on_tile_edge(cell));
    imageStore(level_right_side, cell, vec4(b));
    sum += b;
  } while (++cell.y < strip.end);
  imageStore(strip_sums, strip.number, vec4(sum / float(level_cells_per_tile)));
}
