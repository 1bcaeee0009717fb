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
    Iterate it = is_first ? Iterate(0.0, -imageLoad(level_right_side, tile).x, 0.0, 0.0) : advanced(node, stride);
    store_iterate(node, it);
    STORE(tile_values, node, it.r);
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
    for (int side = 0; side < 4; ++side) {
      around[side] = value_at(weights[side] > 0.0 ? node_of(tile + BEYOND_SIDE[side]) : node);
    }
    float z = value_at(node), Lz = dot(weights, z - around);
    STORE(tile_outflows, node, Lz);
    products += products_of(iterate_at(node), z, Lz);
  }
  store_partial_sum(block.number, products);
}

void main() { ENTRY(); }
