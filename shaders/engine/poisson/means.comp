#version 450
// The first stage of substitution for the two means over each sealed region. ENTRY names the half.
//
// A region has a solution only if its sources and inflow cancel, so the finest level takes the mean of
// b out of its right side. The solution is then free by a constant, which is chosen to keep the
// potential near zero, where floats are finest:
//   correction = e - the mean of (u + e),   with u from the top row of cells in each tile

#include "engine/poisson/gradients.glsl"

layout(r32f) readonly uniform image2D samples;
layout(r32f) writeonly uniform image2D results;

float mean_of_row(ivec2 first) {
  int count = OPAQUE(arguments.finest);
  float sum = 0.0;
  for (int i = 0; i < count; ++i) sum += imageLoad(samples, first + ivec2(i, 0)).x;
  return sum / float(count);
}

// The samples are the means of the strips.
void gather_sources() {
  for_each_tile(tile) values[node_of(tile)] = mean_of_row(tile * ivec2(arguments.finest, 1));
  substitute_forward();
}

void spread_sources() {
  substitute_back(true);
  for_each_tile(tile) imageStore(results, tile, vec4(values[node_of(tile)]));
}

// The samples are u. This also ends the last iteration.
void gather_potential() {
  Stride stride = stride_from(total_of_partial_sums());
  for_each_tile(tile) {
    uint node = node_of(tile);
    float e = advanced(node, stride).e;
    iterates[node].e = e;
    values[node] = mean_of_row(tile * arguments.finest) + e;
  }
  substitute_forward();
}

void spread_potential() {
  substitute_back(true);
  for_each_tile(tile) imageStore(results, tile, vec4(iterates[node_of(tile)].e - values[node_of(tile)]));
}

void main() { ENTRY(); }
