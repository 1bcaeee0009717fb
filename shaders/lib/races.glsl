// Catches invocations of one pass that race on a table's entry or a grid's texel. The compiler adds a call
// of touch_() to each access; see server/sandbox/race_detection.cpp.
//
// A place that several invocations touch is safe if all touch it in one way: all read it, all write the
// same value, or all use one atomic operation. Places are hashed into a table, anew in each pass. One
// that finds its slot taken goes unwatched that time, so a race can be missed, but none is made up.

// The bits below these are the ways.
const uint WRITES_ = 1u, VARIED_ = 1u << 30, SHARED_ = 1u << 31;

struct Touch_ { uint tag, second_tag, first_toucher, first_value, ways; };
// Its binding is explicit for the same reason as that of `population`.
layout(binding = 4) coherent buffer touches__slots { Touch_ touches_[]; };

// Whether the word holds this value, or was free and does now.
#define AGREES_(word, value) (atomicCompSwap(word, 0u, value) == 0u || word == (value))

void touch_(const uint subject, const uint x, const uint y, const uint z, const uint way, const uint value) {
  if (way == 0u) return;
  uvec4 hash = pcg4d(pcg4d(uvec4(subject, x, y, z)) ^ uvec4(random_key, 0, 0));
  uint slot = hash.x % uint(touches_.length());
  if (!AGREES_(touches_[slot].tag, hash.y | 1u) || !AGREES_(touches_[slot].second_tag, hash.z | 1u)) return;

  uint ways = way, toucher = gl_GlobalInvocationID.x + (gl_GlobalInvocationID.y << 17) + 1u;
  if (!AGREES_(touches_[slot].first_toucher, toucher)) ways |= SHARED_;
  // No model stores this NaN, or whole number, by chance.
  if (way == WRITES_ && !AGREES_(touches_[slot].first_value, value ^ 0xffc5a3e1u)) ways |= VARIED_;
  ways |= atomicOr(touches_[slot].ways, ways);
  if (ways >= SHARED_ && bitCount(ways) > 2) report_(5u, checked_place_, subject, ivec4(x, y, z, 0));
}

bool keep_touch_() {
  touch_(0u, 0u, 0u, 0u, 0u, 0u);
  return true;
}
bool touch_kept_ = keep_touch_();
