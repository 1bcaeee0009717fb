// The search for the nearest agents. In the function of a `nearest` pass:
//
//   for_each_nearest(other, ANY_DISTANCE) { sum += other.offset; }
//
// It visits the pass's `count` nearest other agents, as they were before the pass, from the farthest
// inwards. It visits fewer if fewer lie at a distance below the limit. It is exact, and among agents
// at equal distances each seeker draws lots afresh in every step.

const float FARTHEST = 1e38;
const float ANY_DISTANCE = 1e18;

#ifndef NEAREST_LIST
#define NEAREST_LIST 1
#endif
#ifndef AMONG_OWN
#define AMONG_OWN 1
#endif
#ifndef TREE_ACCESS_
#define TREE_ACCESS_
#endif

// A complete binary tree of boxes. Node 1 is the root, node n has the children 2n and 2n + 1, and
// each leaf holds the next LEAF_SIZE points. The w of a node's corners are the axis and the
// coordinate that best part its children.
const uint LEAF_SIZE = 8u;
ARRAY_vec4(TREE_ACCESS_, tree_points);
ARRAY_vec4(TREE_ACCESS_, tree_lows);
ARRAY_vec4(TREE_ACCESS_, tree_highs);

// A point's w is the row of its agent, with an extra bit that makes it a normal float, which no device
// flushes to zero.
uint row_of(vec4 point) { return floatBitsToUint(point.w) & ~(1u << 30); }

// The engine sets it before it calls the function.
struct Seeker {
  Point position;
  uint place;   // among tree_points, or NO_ID if it is of another kind
  uint points;  // how many of those there are
  uint count, leaves;
  uint key;  // for its lots
} seeker;

// The best so far, worst first. A place that is not filled yet has the limit as its distance, and
// one beyond the count has -1.
const uint NOBODY = 0u;
struct Shortlist {
  float squared[NEAREST_LIST];
  uint lots[NEAREST_LIST];
  uint left;  // places still to be visited
};

// The lower lot wins a tie. It also stands for the row, which can be worked out from it.
uint lot_of_(uint row) { return permute_(row, seeker.key) + 1u; }

// Ties are worth a visit to this many more leaves. Past that they are a pile of agents on one spot, whose
// order in the tree is random anyway.
const uint TIED_LEAVES_ = 32u;

// The worst drops out, if the newcomer is better. No index is a variable, so the list can stay in registers.
void offer(inout Shortlist list, float squared, uint lot) {
  bool beats = squared < list.squared[0] || (squared == list.squared[0] && lot < list.lots[0]);
  for (int i = 0; i < NEAREST_LIST; ++i) {
    int next = min(i + 1, NEAREST_LIST - 1);
    float rival = list.squared[next];
    uint rival_lot = list.lots[next];
    bool passed = next > i && (squared < rival || (squared == rival && lot < rival_lot));
    list.squared[i] = passed ? rival : beats ? squared : list.squared[i];
    list.lots[i] = passed ? rival_lot : beats ? lot : list.lots[i];
    beats = passed;
  }
}

void offer_leaf(inout Shortlist list, uint leaf) {
  for (uint i = 0u; i < LEAF_SIZE; ++i) {
    uint place = leaf * LEAF_SIZE + i;
    vec4 point = LOAD(vec4, tree_points, min(place, seeker.points - 1u));
    Point offset = short_way(Point(point) - seeker.position);
    bool other = place < seeker.points && place != seeker.place;
    offer(list, other ? dot(offset, offset) : FARTHEST, lot_of_(row_of(point)));
  }
}

float squared_distance_to_box(Point low, Point high) {
  Point below = low - seeker.position, above = seeker.position - high, gap = max(below, above);
  if (world_wraps()) gap = min(gap, world_size + min(below, above));
  gap = clamp(gap, 0.0, 2.0 * ANY_DISTANCE);
  return dot(gap, gap);
}

bool is_past_split_(vec4 low, vec4 high) {
  return dot(seeker.position, Point(equal(vec3(low.w), vec3(0, 1, 2)))) > high.w;
}

// For a seeker that is not in the tree, it is one that lies near.
uint seeker_leaf_() {
#if AMONG_OWN
  return seeker.place / LEAF_SIZE;
#else
  uint node = 1u;
  while (node < seeker.leaves) {
    node = 2u * node + uint(is_past_split_(LOAD(vec4, tree_lows, node), LOAD(vec4, tree_highs, node)));
  }
  return node - seeker.leaves;
#endif
}

// The walk needs no stack. `passed` counts leaves, and the next is number passed XOR route. The route
// starts as the seeker's own leaf, so the walk works outwards from there through ever larger
// subtrees, and on the way down into one, it sets the route's bits to take the nearer child first.
Shortlist find_nearest(float limit) {
  Shortlist list;
  list.left = seeker.count;
  for (uint i = 0u; i < NEAREST_LIST; ++i) {
    list.squared[i] = i < seeker.count ? limit * limit : -1.0;
    list.lots[i] = NOBODY;
  }
  uint route = seeker_leaf_(), passed = 0u, span = 1u, leaf = route, ties = 0u;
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
      float squared = squared_distance_to_box(Point(low), Point(high));
      bool tied = squared == list.squared[0] && ties < TIED_LEAVES_;
      bool promising = squared < list.squared[0] || tied;
      found = promising && span == 1u;
      ties += uint(found && tied);
      descending = promising && span > 1u;
      if (descending) {
        span /= 2u;
        route = is_past_split_(low, high) ? route | span : route & ~span;
      }
    }
  }
  return list;
}

// Takes the worst off the list, and gives its row. Returns whether that was somebody.
bool take_row_(inout Shortlist list, out uint row) {
  uint lot = list.lots[0];
  for (int i = 1; i < NEAREST_LIST; ++i) list.lots[i - 1] = list.lots[i];
  --list.left;
  row = lot == NOBODY ? 0u : unpermute_(lot - 1u, seeker.key);
  return lot != NOBODY;
}
