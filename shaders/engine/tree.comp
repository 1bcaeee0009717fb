#version 450
// Builds the tree of lib/nearest.glsl.
//
//   LIST          copies each agent, and its point, to its row
//   MERGE         merges sorted runs of points in pairs, until all lie along a Z curve
//   BOUND_LEAVES  boxes each LEAF_SIZE points
//   JOIN          boxes the boxes, five levels at a time

#define ARGUMENTS uint size;
#include "prelude.glsl"

layout(local_size_x = AGENT_GROUP_SIZE) in;

ARRAY_vec4(, tree_merged);

const uint MERGED_BY_EACH = 8u;
const uint JOINED_BY_EACH = 32u;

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

vec4 point_at(uint place) { return LOAD(vec4, tree_points, min(place, agent_count - 1u)); }

// Each invocation writes a few places of the result, and first bisects for how many of the points
// before those came from the left run.
void merge(uint run) {
  uint share = min(MERGED_BY_EACH, 2u * run), place = invocation_index() * share;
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
    STORE(tree_merged, place, from_right ? b : a);
    vec4 next = point_at(from_right ? ++right : ++left);
    if (from_right) b = next;
    else a = next;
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

void main() {
  uint index = invocation_index(), size = OPAQUE(arguments.size);
#if defined(LIST)
  if (index >= agent_count) return;
  Agent agent = load_agent(index);
  store_sorted(agent.row, agent);
  STORE(tree_points, agent.row, tree_point(agent));
#elif defined(MERGE)
  merge(size);
#elif defined(BOUND_LEAVES)
  if (index < size) bound_leaf(index, size);
#elif defined(JOIN)
  // The level that is already there has `size` nodes, numbered from `size`.
  if (index * JOINED_BY_EACH >= size) return;
  uint first = (size + index * JOINED_BY_EACH) / 2u;
  for (uint nodes = min(size, JOINED_BY_EACH) / 2u; nodes > 0u; nodes /= 2u, first /= 2u) {
    for (uint i = 0u; i < nodes; ++i) join(first + i);
  }
#endif
}
