#version 450
// The first stage of substitution in an iteration of gradients.glsl, with the work on either side
// of it. ENTRY names the half to run.

#include "engine/poisson/gradients.glsl"

layout(r32f) readonly uniform image2D level_right_side;

void forward() {
  bool is_first = OPAQUE(arguments.sum_count) == 0;
  Stride stride = stride_from(total_of_partial_sums());
  for_each_tile(tile) {
    uint node = node_of(tile);
    Iterate it = is_first ? Iterate(0.0, -imageLoad(level_right_side, tile).x, 0.0, 0.0, 0.0) : advanced(node, stride);
    iterates[node] = it;
    values[node] = it.r;
  }
  substitute_forward();
}

// A tile of another block that is linked to this one went in a later stage, so its z is ready.
void back() {
  substitute_back(false);
  vec4 products = vec4(0);
  for_each_tile(tile) {
    uint node = node_of(tile);
    vec4 weights = conductances_of_tile(tile), around;
    for (int side = 0; side < 4; ++side) around[side] = values[weights[side] > 0.0 ? node_of(tile + BEYOND_SIDE[side]) : node];
    float z = values[node];
    Iterate it = iterates[node];
    iterates[node].Lz = it.Lz = dot(weights, z - around);
    products += products_of(it, z);
  }
  store_partial_sum(block.number, products);
}

void main() { ENTRY(); }
