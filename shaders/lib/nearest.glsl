// The search for the nearest agents. In the function of a `nearest` pass:
//
//   for_each_nearest(other, ANY_DISTANCE) { sum += other.offset; }
//
// It visits the pass's `count` nearest other agents, as they were before the pass, from the farthest
// inwards. It visits fewer if fewer lie at a distance below the limit. It is exact, and positions and
// ids alone decide among agents at equal distances.

const float FARTHEST = 1e38;
const float ANY_DISTANCE = 1e18;

#ifndef NEAREST_LIST
#define NEAREST_LIST 1
#endif

// A complete binary tree of boxes. Node 1 is the root, node n has the children 2n and 2n + 1, and
// each leaf holds the next LEAF_SIZE points. The w of a node's corners are the axis and the
// coordinate that best part its children.
const uint LEAF_SIZE = 8u;
ARRAY_vec4(, tree_points);
ARRAY_vec4(, tree_lows);
ARRAY_vec4(, tree_highs);

// The extra bit makes the row a normal float, which no device flushes to zero.
vec4 tree_point(Agent agent) {
  vec4 point = vec4(0, 0, 0, uintBitsToFloat(agent.row | 1u << 30));
  for (int axis = 0; axis < DIMENSIONS; ++axis) point[axis] = agent.position[axis];
  return point;
}
uint row_of(vec4 point) { return floatBitsToUint(point.w) & ~(1u << 30); }

struct Nearby {
  AGENT_MEMBERS
  Point offset;  // from the searching agent, the short way round
  float distance;
};

// The engine sets it before it calls the function.
struct Seeker {
  Point position;
  uint place;  // among tree_points
  uint count, leaves;
} seeker;

// The best so far, worst first. A place that is not filled yet has the limit as its distance, and
// one beyond the count has -1.
const uint NOBODY = ~0u;
struct Shortlist {
  float squared[NEAREST_LIST];
  uint rows[NEAREST_LIST];
  uint left;  // places still to be visited
};

// The worst drops out, if the newcomer is nearer. No index is a variable, so the list can stay in registers.
void offer(inout Shortlist list, float squared, uint row) {
  for (int i = 0; i < NEAREST_LIST; ++i) {
    int next = min(i + 1, NEAREST_LIST - 1);
    bool passed = next > i && squared < list.squared[next];
    if (squared < list.squared[i]) {
      list.squared[i] = passed ? list.squared[next] : squared;
      list.rows[i] = passed ? list.rows[next] : row;
    }
  }
}

void offer_leaf(inout Shortlist list, uint leaf) {
  for (uint i = 0u; i < LEAF_SIZE; ++i) {
    uint place = leaf * LEAF_SIZE + i;
    vec4 point = LOAD(vec4, tree_points, min(place, agent_count - 1u));
    Point offset = short_way(Point(point) - seeker.position);
    bool other = place < agent_count && place != seeker.place;
    offer(list, other ? dot(offset, offset) : FARTHEST, row_of(point));
  }
}

float squared_distance_to_box(Point low, Point high) {
  Point below = low - seeker.position, above = seeker.position - high, gap = max(below, above);
  if (world_wraps()) gap = min(gap, world_size + min(below, above));
  gap = clamp(gap, 0.0, 2.0 * ANY_DISTANCE);
  return dot(gap, gap);
}

// The walk needs no stack. `passed` counts leaves, and the next is number passed XOR route. The route
// starts as the seeker's own leaf, so the walk works outwards from there through ever larger
// subtrees, and on the way down into one, it sets the route's bits to take the nearer child first.
Shortlist find_nearest(float limit) {
  Shortlist list;
  list.left = seeker.count;
  for (uint i = 0u; i < NEAREST_LIST; ++i) {
    list.squared[i] = i < seeker.count ? limit * limit : -1.0;
    list.rows[i] = NOBODY;
  }
  uint route = seeker.place / LEAF_SIZE, passed = 0u, span = 1u, leaf = route;
  for (bool found = true; found;) {
    offer_leaf(list, leaf);
    found = false;
    for (bool descending = false; !found;) {
      if (!descending) {
        passed += span;
        if (passed == seeker.leaves) break;
        span = passed & -passed;
      }
      int level = (floatBitsToInt(float(span)) >> 23) - 127;
      leaf = passed ^ route;
      uint node = (seeker.leaves + leaf) >> level;
      vec4 low = LOAD(vec4, tree_lows, node), high = LOAD(vec4, tree_highs, node);
      bool promising = squared_distance_to_box(Point(low), Point(high)) < list.squared[0];
      found = promising && span == 1u;
      descending = promising && span > 1u;
      if (descending) {
        span /= 2u;
        float along = dot(seeker.position, Point(equal(vec3(low.w), vec3(0, 1, 2))));
        route = along > high.w ? route | span : route & ~span;
      }
    }
  }
  return list;
}

// Takes the worst off the list, and says whether that was somebody.
bool take_nearby(inout Shortlist list, out Nearby other) {
  uint row = list.rows[0];
  for (int i = 1; i < NEAREST_LIST; ++i) list.rows[i - 1] = list.rows[i];
  --list.left;
  Agent agent = load_sorted(row == NOBODY ? 0u : row);
  COPY_AGENT(other, agent)
  other.offset = short_way(agent.position - seeker.position);
  other.distance = length(other.offset);
  return row != NOBODY;
}

#define for_each_nearest(other, limit) \
  for (Shortlist list_ = find_nearest(limit); list_.left > 0u;) \
    for (Nearby other; list_.left > 0u;) \
      if (take_nearby(list_, other))
