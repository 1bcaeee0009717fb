#version 450
// RESIDUAL[0] = |b - A u| / |b|, or just |b - A u| if b is zero

#include "engine/poisson/level.glsl"
#include "engine/poisson/workgroup.glsl"

layout(r32f) readonly uniform image2D residual_squares;
layout(r32f) readonly uniform image2D right_side_squares;

void main() {
  vec2 own = vec2(0);
  ivec2 strips = ivec2(level_size.x, level_tiles.y);
  for_each_texel(strip, strips) {
    own += vec2(imageLoad(residual_squares, strip).x, imageLoad(right_side_squares, strip).x);
  }
  float residual = sum_over_lanes(own.x), right_side = sum_over_lanes(own.y);
  if (lane == 0) RESIDUAL[0] = sqrt(residual) / (right_side > 0.0 ? sqrt(right_side) : 1.0);
}
