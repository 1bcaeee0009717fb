#version 450
// Builds the tree of lib/nearest.glsl.
//
//   SORT_BLOCKS  copies each agent to its row, and sorts each BLOCK points along a Z curve
//   MERGE        merges sorted runs of points in pairs, until there is one run
//   BOUND        boxes each LEAF_SIZE points, and then the boxes

#define ARGUMENTS uint size;
#ifndef MERGE
// Invocations read what others have just written.
#define TREE_ACCESS_ coherent
#endif
#include "prelude.glsl"

const uint MERGED_BY_EACH = 8u;
// A power of four, so that a block ends up in the array where it began.
const uint BLOCK = 1024u;

layout(local_size_x = BLOCK / MERGED_BY_EACH) in;

ARRAY_vec4(TREE_ACCESS_, tree_merged);
ARRAY_uint(, tree_arrivals);

vec4 tree_point(Agent agent) {
  vec4 point = vec4(0, 0, 0, uintBitsToFloat(agent.row | 1u << 30));
  for (int axis = 0; axis < DIMENSIONS; ++axis) point[axis] = agent.position[axis];
  return point;
}
// The exponent of the highest binary digit in which two floats differ, give or take a constant.
ivec3 parting_digit(ivec3 a, ivec3 b) {
  ivec3 differing = a ^ b, exponent = max(a >> 23 & 0xff, b >> 23 & 0xff);
  // Among the mantissa's bits, conversion to float finds the highest one faster than findMSB.
  ivec3 highest = (floatBitsToInt(vec3(min(differing, 1 << 23))) >> 23) - 127;
  ivec3 digit = mix(max(exponent, 1) + highest, ivec3(1000), lessThan(differing, ivec3(0)));
  return mix(digit, ivec3(-1000), equal(differing, ivec3(0)));
}

// Z order straight on the floats, after Michael Connor and Piyush Kumar: the axis that parts two
// points first decides. There is no grid, so no outlier can make it too coarse for the rest. Equal
// points are shuffled.
bool comes_before(vec4 p, vec4 q) {
  ivec3 a = floatBitsToInt(p.xyz), b = floatBitsToInt(q.xyz), digit = parting_digit(a, b);
  ivec2 pair = digit.x >= max(digit.y, digit.z) ? ivec2(a.x, b.x)
             : digit.y >= digit.z               ? ivec2(a.y, b.y)
                                                : ivec2(a.z, b.z);
  pair ^= pair >> 31 & 0x7fffffff;
  if (a == b) pair = ivec2(permute_(row_of(p), random_key.x), permute_(row_of(q), random_key.x));
  return pair.x < pair.y;
}

// A merge goes from tree_points to tree_merged, or back.
bool merging_back = false;

vec4 point_at(uint place) {
  place = min(place, agent_count - 1u);
  return merging_back ? LOAD(vec4, tree_merged, place) : LOAD(vec4, tree_points, place);
}

void put_point(uint place, vec4 point) {
  if (merging_back) STORE(tree_points, place, point);
  else STORE(tree_merged, place, point);
}

// Writes `share` places of the result. It first bisects for how many of the points before those came
// from the left run: the merge path of Saher Odeh and others (2012).
void merge(uint run, uint place, uint share) {
  if (place >= agent_count) return;
  uint start = place & ~(2u * run - 1u), done = place - start;
  uint middle = min(start + run, agent_count), end = min(middle + run, agent_count);
  uint taken = done - min(done, end - middle);
  for (uint most = min(done, middle - start); taken < most;) {
    uint guess = (taken + most) / 2u;
    if (comes_before(point_at(middle + done - guess - 1u), point_at(start + guess))) most = guess;
    else taken = guess + 1u;
  }

  uint left = start + taken, right = middle + done - taken;
  vec4 a = point_at(left), b = point_at(right);
  for (uint last = min(place + share, end); place < last; ++place) {
    bool from_right = left == middle || (right < end && comes_before(b, a));
    put_point(place, from_right ? b : a);
    vec4 next = point_at(from_right ? ++right : ++left);
    if (from_right) b = next;
    else a = next;
  }
}

void merge_in_block(uint run, bool back) {
  groupMemoryBarrier();
  barrier();
  merging_back = back;
  uint first = invocation_index() * MERGED_BY_EACH, share = min(MERGED_BY_EACH, 2u * run);
  for (uint done = 0u; done < MERGED_BY_EACH; done += share) merge(run, first + done, share);
}

// No two points tie, so it does not matter in which order the agents are stored.
void sort_block() {
  uint start = group_index() * BLOCK, end = min(start + BLOCK, agent_count);
  for (uint slot = start + gl_LocalInvocationID.x; slot < end; slot += gl_WorkGroupSize.x) {
    Agent agent = load_agent(slot);
    store_sorted(agent.row, agent);
    STORE(tree_points, slot, tree_point(agent));
  }
  for (uint run = 1u; run < BLOCK; run *= 4u) {
    merge_in_block(run, false);
    merge_in_block(2u * run, true);
  }
}

// A leaf past the last point gets a box that is inside out, and so far from everything.
void bound_leaf(uint leaf, uint leaves) {
  vec3 low = vec3(FARTHEST), high = vec3(-FARTHEST);
  for (uint place = leaf * LEAF_SIZE; place < min((leaf + 1u) * LEAF_SIZE, agent_count); ++place) {
    vec3 point = point_at(place).xyz;
    low = min(low, point);
    high = max(high, point);
  }
  STORE(tree_lows, leaves + leaf, vec4(low, 0));
  STORE(tree_highs, leaves + leaf, vec4(high, 0));
}

void join(uint node) {
  vec3 low_0 = LOAD(vec4, tree_lows, 2u * node).xyz, low_1 = LOAD(vec4, tree_lows, 2u * node + 1u).xyz;
  vec3 high_0 = LOAD(vec4, tree_highs, 2u * node).xyz, high_1 = LOAD(vec4, tree_highs, 2u * node + 1u).xyz;
  vec3 gap = low_1 - high_0;
  int axis = gap.x >= max(gap.y, gap.z) ? 0 : gap.y >= gap.z ? 1 : 2;
  STORE(tree_lows, node, vec4(min(low_0, low_1), axis));
  STORE(tree_highs, node, vec4(max(high_0, high_1), (0.5 * (low_1 + high_0))[axis]));
}

void fence() {
#ifndef NO_FENCES
  memoryBarrier();
#endif
}

// Of a node's two children, the one that is boxed last goes on to box the node, so that nobody waits.
// This is after Tero Karras (2012). A count goes up by two in each pass, and so needs no clearing.
bool arrives_last(uint node) {
  fence();
  uint earlier = ATOMIC_ADD(tree_arrivals, node, 1u);
  fence();
  return earlier % 2u == 1u;
}

void main() {
  uint index = invocation_index(), size = OPAQUE(arguments.size);
#if defined(SORT_BLOCKS)
  sort_block();
#elif defined(MERGE)
  merge(size, index * MERGED_BY_EACH, MERGED_BY_EACH);
#elif defined(BOUND)
  if (index >= size) return;
  bound_leaf(index, size);
  for (uint node = (size + index) / 2u; node > 0u && arrives_last(node); node /= 2u) join(node);
#endif
}
