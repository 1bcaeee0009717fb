#version 450
// The first stage of substitution for the two means over each sealed region. ENTRY names the half.
//
// A region has a solution only if its sources and inflow cancel, so the finest level takes the mean of
// b out of its right side. The solution is then free by a constant, which is chosen to keep the
// potential near zero, where floats are finest:
//   correction = e - the mean of (u + e),   with u from the top row of quads in each tile

#include "engine/poisson/gradients.glsl"

layout(r32f) readonly uniform image2D strip_means;
layout(rgba32f) readonly uniform image2D level_smoothed;
layout(r32f) writeonly uniform image2D tile_results;

int quads_per_tile = OPAQUE(arguments.finest) / 2;

void gather_sources() {
  for_each_tile(tile) {
    float sum = 0.0;
    for (int i = 0; i < quads_per_tile; ++i) {
      sum += imageLoad(strip_means, ivec2(quads_per_tile * tile.x + i, tile.y)).x;
    }
    STORE(tile_values, node_of(tile), sum / float(quads_per_tile));
  }
  substitute_forward();
}

void spread_sources() {
  substitute_back(true);
  for_each_tile(tile) imageStore(tile_results, tile, vec4(value_at(node_of(tile))));
}

// This also ends the last iteration.
void gather_potential() {
  Stride stride = stride_from(total_of_partial_sums());
  for_each_tile(tile) {
    uint node = node_of(tile);
    Iterate it = advanced(node, stride);
    store_iterate(node, it);
    vec4 sums = vec4(0);
    for (int i = 0; i < quads_per_tile; ++i) sums += imageLoad(level_smoothed, quads_per_tile * tile + ivec2(i, 0));
    STORE(tile_values, node, dot(sums, vec4(0.25)) / float(quads_per_tile) + it.e);
  }
  substitute_forward();
}

void spread_potential() {
  substitute_back(true);
  for_each_tile(tile) imageStore(tile_results, tile, vec4(iterate_at(node_of(tile)).e - value_at(node_of(tile))));
}

void main() { ENTRY(); }
