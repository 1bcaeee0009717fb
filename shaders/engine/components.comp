#version 450
// Connected components of each layer of a grid, by two rules:
//   uint FUNCTION(ivec2 texel, uint layer)       a texel's weight; one of 0 belongs to no component
//   bool JOINED(ivec2 a, ivec2 b, uint layer)    asked once of two members that touch, corners included
// For each member of a component C:
//   label = 1 + the greatest y width + x in C,   size = the sum of the weights in C
//
// It is a lock-free union-find with randomised early linking, after Jayanti and Tarjan (2016). A
// parent always outranks its child, and ranks are a hash, so trees stay O(log n) deep even along a
// snake. Their shapes depend on timing, but the labels and sizes do not.

#include "model.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(r32ui) uniform uimage2DArray component_labels;
layout(r32ui) uniform uimage2DArray component_sizes;
layout(r32ui) uniform uimage2DArray component_parents;

uint node_of(ivec3 texel) { return uint(texel.y << 16 | texel.x); }
ivec3 texel_of_node(uint node, int layer) { return ivec3(node & 0xffffu, node >> 16, layer); }

// Every step can be undone, so no two nodes tie.
uint rank_of_node(uint node) {
  node = (node ^ node >> 15) * 0x85ebca6bu;
  node = (node ^ node >> 13) * 0xc2b2ae35u;
  return node ^ node >> 16;
}

void unite_nodes(uint a, uint b, int layer) {
  while (a != b) {
    uint lower = rank_of_node(a) < rank_of_node(b) ? a : b, higher = a ^ b ^ lower;
    uint parent = imageAtomicCompSwap(component_parents, texel_of_node(lower, layer), lower, higher);
    a = parent == lower ? higher : parent;
    b = higher;
  }
}

ivec3 parent_texel(ivec3 texel) { return texel_of_node(imageLoad(component_parents, texel).x, texel.z); }

// Not a do-while: SwiftShader loses what a lane has loaded in its last round, if others go on.
ivec3 root_texel(ivec3 texel) {
  for (ivec3 parent = parent_texel(texel); parent != texel; parent = parent_texel(texel)) texel = parent;
  return texel;
}

bool is_member_texel(ivec3 texel) { return imageLoad(component_labels, texel).x != 0u; }

// The four stages. STAGE names the one to run.

void plant_trees(ivec3 texel) {
  uint weight = FUNCTION(texel.xy, uint(texel.z));
  int label = 1 + texel.y * grid_size(component_labels).x + texel.x;
  imageStore(component_labels, texel, uvec4(weight == 0u ? 0 : label));
  imageStore(component_sizes, texel, uvec4(weight));
  imageStore(component_parents, texel, uvec4(node_of(texel)));
}

void join_trees(ivec3 texel) {
  // The neighbours that come later: right, below left, below and below right.
  for (int i = is_member_texel(texel) ? 2 : 6; i < 6; ++i) {
    ivec2 touching = texel.xy + (i == 2 ? ivec2(1, 0) : ivec2(i - 4, 1));
    ivec3 other = ivec3(clamp(touching, ivec2(0), grid_size(component_labels) - 1), texel.z);
    if (other.xy == touching && is_member_texel(other) && JOINED(texel.xy, touching, uint(texel.z))) {
      unite_nodes(node_of(texel), node_of(other), texel.z);
    }
  }
}

void gather_at_roots(ivec3 texel) {
  ivec3 root = root_texel(texel);
  if (root == texel) return;
  imageAtomicMax(component_labels, root, imageLoad(component_labels, texel).x);
  imageAtomicAdd(component_sizes, root, imageLoad(component_sizes, texel).x);
}

void copy_from_roots(ivec3 texel) {
  ivec3 root = root_texel(texel);
  if (root == texel) return;
  imageStore(component_labels, texel, imageLoad(component_labels, root));
  imageStore(component_sizes, texel, imageLoad(component_sizes, root));
}

void main() {
  ivec2 texel = ivec2(gl_GlobalInvocationID.xy), size = grid_size(component_labels);
  if (any(greaterThanEqual(texel, size))) return;
  random_stream = uint(texel.y * size.x + texel.x);
  int layer = 0;
  do {
    STAGE(ivec3(texel, layer));
  } while (++layer < imageSize(component_labels).z);
}
