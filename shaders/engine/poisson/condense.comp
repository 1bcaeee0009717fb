#version 450
// Adds up each run of LANES partial sums.

#include "engine/poisson/arguments.glsl"

layout(local_size_x = LANES) in;

#include "engine/poisson/sums.glsl"

readonly buffer many_sums { vec4 terms[]; };

void main() {
  uint index = invocation_index();
  store_partial_sum(group_index(), index < uint(OPAQUE(arguments.sum_count)) ? terms[index] : vec4(0));
}
