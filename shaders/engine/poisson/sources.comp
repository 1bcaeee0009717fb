#version 450
// The right side of laplacian(u) = S. Across a wall with inflow q the neighbour counts as u - h q, so
//   b = h^2 S + h q (the number of the cell's walls),   S = FUNCTION(cell),   q = INFLOW(tile)
//   strip_sums = the mean of b over the strip

#include "engine/poisson/tiles.glsl"
#include "engine/poisson/strip.glsl"

layout(local_size_x = 64) in;

layout(rgba32f) writeonly uniform image2D level_right_side;
layout(r32f) writeonly uniform image2D strip_sums;

void main() {
  Strip strip;
  if (!find_strip(strip)) return;
  float h = world_size.x / float(level_size.x), sum = 0.0;
  random_stream = uint(strip.tile.y * level_tiles.x + strip.tile.x);
  vec4 inflows = h * INFLOW(strip.tile) * shape_of_tile(strip.tile).walls;

  for (ivec2 first = strip.top; first.y < strip.end; first.y += 2) {
    vec4 b = vec4(0);
    for (int i = 0; i < 4; ++i) {
      ivec2 cell = first + ivec2(i & 1, i >> 1);
      random_stream = uint(cell.y * level_size.x + cell.x);
      random_draws = 0u;
      b = vec4(b.yzw, h * h * FUNCTION(cell) + dot(inflows, sides_on_tile_edge(cell)));
    }
    imageStore(level_right_side, first >> 1, b);
    sum += (b.x + b.y) + (b.z + b.w);
  }
  imageStore(strip_sums, strip.number, vec4(sum / float(2 * level_cells_per_tile)));
}
