// What the sets of links have in common; see templates/links.glsl.

// The links of one agent: where those that end and those that begin at it start in their lists, and how
// many they are.
struct LinkWalk_ {
  uvec2 incoming, outgoing;
  uint row, taken;
};

uint length_of_walk_(LinkWalk_ walk) { return walk.incoming.y + walk.outgoing.y; }

// The order of links, by two ids.
bool pair_before_(uvec2 a, uvec2 b) { return a.x < b.x || (a.x == b.x && a.y < b.y); }

// The fate of a link that is removed, or of a request that is turned down.
const uint GONE_ = ~0u;
