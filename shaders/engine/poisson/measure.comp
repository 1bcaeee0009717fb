#version 450
// Sums the squares of the residual b - A u, and of b, over a workgroup's strips.

#include "engine/poisson/tiles.glsl"
#include "engine/poisson/strip.glsl"

layout(local_size_x = COLUMNS, local_size_y = LANES / COLUMNS) in;

#include "engine/poisson/sums.glsl"

layout(r32f) readonly uniform image2D level_unknowns;
layout(rgba32f) readonly uniform image2D level_right_side;
layout(r32f) readonly uniform image2D source_means;

float unknown_at(int x, int y) { return imageLoad(level_unknowns, clamp(ivec2(x, y), ivec2(0), level_size - 1)).x; }

vec2 pair_at(int x, int y) { return vec2(unknown_at(x, y), unknown_at(x + 1, y)); }

// The net flow into each of a pair of cells side by side, of which `cell` is the first.
vec2 net_flows(ivec2 cell, vec2 above, vec2 own, vec2 below, TileShape shape) {
  vec4 around_first = vec4(unknown_at(cell.x - 1, cell.y), own.y, above.x, below.x);
  vec4 around_second = vec4(own.x, unknown_at(cell.x + 2, cell.y), above.y, below.y);
  return vec2(dot(conductances_of(sides_on_tile_edge(cell), shape), around_first - own.x),
              dot(conductances_of(sides_on_tile_edge(cell + ivec2(1, 0)), shape), around_second - own.y));
}

vec2 squares_in(Strip strip) {
  TileShape shape = shape_of_tile(strip.tile);
  float mean = imageLoad(source_means, strip.tile).x;
  int x = strip.top.x;
  vec2 above = pair_at(x, strip.top.y - 1), upper = pair_at(x, strip.top.y), squares = vec2(0);
  for (int y = strip.top.y; y < strip.end; y += 2) {
    vec2 lower = pair_at(x, y + 1), below = pair_at(x, y + 2);
    vec4 b = imageLoad(level_right_side, ivec2(x, y) >> 1) - mean;
    vec4 residuals = b - vec4(net_flows(ivec2(x, y), above, upper, lower, shape),
                              net_flows(ivec2(x, y + 1), upper, lower, below, shape));
    squares += vec2(dot(residuals, residuals), dot(b, b));
    above = lower;
    upper = below;
  }
  return squares;
}

void main() {
  Strip strip;
  vec2 squares = find_strip(strip) ? squares_in(strip) : vec2(0);
  uint groups_in_row = uint(level_size.x / 2 - 1) / gl_WorkGroupSize.x + 1u;
  store_partial_sum(gl_WorkGroupID.y * groups_in_row + gl_WorkGroupID.x, vec4(squares, 0, 0));
}
