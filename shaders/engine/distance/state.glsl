// What the kernels of the distance primitive share. It lasts from one run to the next, so that a run which
// finds the same map has only to copy the distances.

// None is 0, so every map differs from new storage.
const uint FLOOR_TEXEL_ = 1u, WALL_TEXEL_ = 2u, GOAL_TEXEL_ = 3u;
layout(r32ui) uniform uimage2DArray distance_map;

// The bits of each texel's distance, which are ordered as the floats are, or one of these.
const uint UNREACHED_ = ~1u, BLOCKED_ = ~0u;
layout(r32ui) coherent uniform uimage2DArray distance_bits;

// The front: the texels that have been reached but are not settled, in no order. A round reads them from the
// even or the odd places of this array, and gathers those of the next round in the others.
ARRAY_uint(coherent, distance_front);

struct Round_ {
  uint side;          // 1 if it reads the odd places
  uint visited, end;  // counts of its texels
  uint limit;         // it settles the distances up to this
};

buffer distance_status {
  vec2 solved_spacing_;
  uint solved_wraps_;
  uint map_changed_;
  Round_ saved_round_;
  uint saved_gathered_, saved_nearest_;
};

vec2 texel_spacing_() { return world_size.xy / vec2(grid_size(distance_bits)); }

uint place_in_front_(uint side, uint index) { return 2u * index + side; }

void put_in_front_(uint side, uint index, ivec2 texel) {
  STORE(distance_front, place_in_front_(side, index), uint(texel.y << 16 | texel.x));
}

ivec2 texel_in_front_(uint side, uint index) {
  uint both = LOAD(uint, distance_front, place_in_front_(side, index));
  return ivec2(both & 0xffffu, both >> 16);
}

bool march_is_over_() { return saved_round_.visited == saved_round_.end && saved_gathered_ == 0u; }
