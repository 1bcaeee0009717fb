#version 450
// residual = |b - A u| / |b|, or just |b - A u| if b is zero

#include "engine/poisson/arguments.glsl"

layout(local_size_x = LANES) in;

#include "engine/poisson/sums.glsl"

buffer residual_table { float residual[]; };

void main() {
  vec2 norms = sqrt(total_of_partial_sums().xy);
  if (lane == 0) residual[0] = norms.x / (norms.y > 0.0 ? norms.y : 1.0);
}
