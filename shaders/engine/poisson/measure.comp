#version 450
// Sums the squares of the residual b - A u, and of b, over a workgroup's strips.

#include "engine/poisson/tiles.glsl"
#include "engine/poisson/strip.glsl"

layout(local_size_x = COLUMNS, local_size_y = LANES / COLUMNS) in;

#include "engine/poisson/sums.glsl"

layout(r32f) readonly uniform image2D level_unknowns;
layout(r32f) readonly uniform image2D level_right_side;
layout(r32f) readonly uniform image2D source_means;

float unknown_at(int x, int y) { return imageLoad(level_unknowns, clamp(ivec2(x, y), ivec2(0), level_size - 1)).x; }

vec2 squares_in(Strip strip) {
  TileShape shape = shape_of_tile(strip.tile);
  float mean = imageLoad(source_means, strip.tile).x;
  int x = strip.top.x;
  float above = unknown_at(x, strip.top.y - 1), own = unknown_at(x, strip.top.y);
  vec2 squares = vec2(0);
  for (int y = strip.top.y; y < strip.end; ++y) {
    vec4 around = vec4(unknown_at(x - 1, y), unknown_at(x + 1, y), above, unknown_at(x, y + 1));
    float b = imageLoad(level_right_side, ivec2(x, y)).x - mean;
    float residual = b - dot(conductances_of(sides_on_tile_edge(ivec2(x, y)), shape), around - own);
    squares += vec2(residual * residual, b * b);
    above = own;
    own = around.w;
  }
  return squares;
}

void main() {
  Strip strip;
  vec2 squares = find_strip(strip) ? squares_in(strip) : vec2(0);
  uint groups_in_row = uint(level_size.x - 1) / gl_WorkGroupSize.x + 1u;
  store_partial_sum(gl_WorkGroupID.y * groups_in_row + gl_WorkGroupID.x, vec4(squares, 0, 0));
}
