#version 450
// Solves |grad u| = 1, with u = 0 on the goals, by the second method of John Tsitsiklis (1995). A path leaves a
// texel in any direction, and u is interpolated between the two of its eight neighbours that the path passes.
// So a settled texel, of distance a, offers
//   a + |h|                   to a neighbour across a corner, unless walls stand on both sides of that
//   a + h_x sqrt(1 - s^2)     to a neighbour along x, and likewise along y
//   s = min((a - the least u of itself and its neighbours along y) / h_y,  h_y / |h|)
// where h is the size of a texel. Each texel keeps the least offer.
//
// No offer is below a + min(h)^2 / |h|. So all of the front that lies within that much of its nearest texel is
// final, and is settled at once, in a round. A round's offers depend only on settled texels and change none of
// them, so their order cannot show.
//
// One workgroup does it all, since rounds are many and short. A dispatch goes on where the last one stopped.

#extension GL_EXT_control_flow_attributes : require
#include "prelude.glsl"
#include "engine/distance/state.glsl"

layout(local_size_x = LANES) in;

// Of the next round: its number of texels, and their least distance.
shared uint gathered, nearest;

// Along x, along y, and then across the corners.
const ivec2 AROUND[8] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}, {-1, -1}, {1, -1}, {-1, 1}, {1, 1}};

ivec2 size;
vec2 spacing;

ivec2 wrapped_texel(ivec2 texel) {
  ivec2 laps = ivec2(greaterThanEqual(texel, size)) - ivec2(lessThan(texel, ivec2(0)));
  return world_wraps() ? texel - laps * size : texel;
}

uint bits_at(ivec2 texel) {
  ivec2 inside = clamp(texel, ivec2(0), size - 1);
  uint bits = imageLoad(distance_bits, ivec3(inside, 0)).x;
  return inside == texel ? bits : BLOCKED_;
}

// To the neighbours along x, along y and across a corner.
vec3 offers_of(uint own, uint around[8]) {
  float a = uintBitsToFloat(own), diagonal = length(spacing);
  vec2 least = uintBitsToFloat(min(uvec2(min(around[0], around[1]), min(around[2], around[3])), own));
  vec2 slope = min((a - least) / spacing, spacing / diagonal);
  return a + vec3(spacing * sqrt(max(1.0 - slope.yx * slope.yx, 0.0)), diagonal);
}

void visit(ivec2 texel, Round_ now) {
  uint own = bits_at(texel);
  if (own > now.limit) {
    put_in_front_(1u - now.side, atomicAdd(gathered, 1u), texel);
    atomicMin(nearest, own);
    return;
  }
  uint around[8];
  [[unroll]] for (int i = 0; i < 8; ++i) around[i] = bits_at(wrapped_texel(texel + AROUND[i]));
  // Rounding must not bring an offer down among the settled.
  uvec3 offers = max(floatBitsToUint(offers_of(own, around)), now.limit + 1u);

  uint least = UNREACHED_;
  [[unroll]] for (int i = 0; i < 8; ++i) {
    uint offer = offers[min(i / 2, 2)];
    bool walled_off = around[i] == BLOCKED_ || (i >= 4 && min(around[i & 1], around[2 + (i >> 1 & 1)]) == BLOCKED_);
    if (!walled_off && offer < around[i]) {
      ivec2 other = wrapped_texel(texel + AROUND[i]);
      bool first = imageAtomicMin(distance_bits, ivec3(other, 0), offer) == UNREACHED_;
      if (first) put_in_front_(1u - now.side, atomicAdd(gathered, 1u), other);
      least = min(least, offer);
    }
  }
  atomicMin(nearest, least);
}

Round_ round_after(Round_ last) {
  memoryBarrier();
  barrier();
  float least_step = min(spacing.x, spacing.y) * (min(spacing.x, spacing.y) / length(spacing));
  Round_ next = Round_(1u - last.side, 0u, gathered, floatBitsToUint(uintBitsToFloat(nearest) + least_step));
  barrier();
  if (gl_LocalInvocationIndex == 0u) {
    gathered = 0u;
    nearest = UNREACHED_;
  }
  barrier();
  return next;
}

void main() {
  if (march_is_over_()) return;
  size = grid_size(distance_bits);
  spacing = texel_spacing_();
  Round_ now = saved_round_;
  if (gl_LocalInvocationIndex == 0u) {
    gathered = saved_gathered_;
    nearest = saved_nearest_;
  }
  barrier();

  for (uint lap = 0u; lap < LAPS; ++lap) {
    if (now.visited == now.end) now = round_after(now);
    if (now.end == 0u) break;
    uint index = now.visited + gl_LocalInvocationIndex;
    if (index < now.end) visit(texel_in_front_(now.side, index), now);
    now.visited = min(now.visited + LANES, now.end);
  }

  memoryBarrier();
  barrier();
#ifdef LOOP_GUARD_
  if (!loops_still_run_()) report_fault_(UNFINISHED_MARCH_);
#endif
  if (gl_LocalInvocationIndex != 0u) return;
  saved_round_ = now;
  saved_gathered_ = gathered;
  saved_nearest_ = nearest;
}
