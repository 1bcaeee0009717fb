#version 450
// An exclusive prefix sum in two kernels, with a block of entries for each workgroup:
//   SUM_BLOCKS   block_sums[b] = sum of entries[i] over the block b
//   SCAN_BLOCKS  entries[i]   <- sum of block_sums[a] over a < b  +  sum of entries[j] over j < i in b
// There are so few blocks that each can add up those before it, which spares a narrow scan in between.

// With OF_BITS, what is summed is not the entries themselves, but the number of bits in each of `flags`.
#define ARGUMENTS uint count; uint block_size;
#include "prelude.glsl"

layout(local_size_x = GROUP_SIZE) in;

ARRAY_uint(, entries);
ARRAY_uint(, block_sums);
ARRAY_uint(readonly, flags);

#ifndef TEXEL_BUFFERS
// Lanes side by side then move memory that lies side by side, 16 bytes each.
buffer entries__quads { uvec4 quads[]; };
#endif

// Four entries from a multiple of four, with 0 for those from `end` on.
uvec4 load_quad(uint first, uint end) {
  uvec4 quad;
#ifdef OF_BITS
  for (uint i = 0u; i < 4u; ++i) quad[i] = first + i < end ? bitCount(LOAD(uint, flags, first + i)) : 0;
#else
#ifndef TEXEL_BUFFERS
  if (first + 4u <= end) return quads[first / 4u];
#endif
  for (uint i = 0u; i < 4u; ++i) quad[i] = first + i < end ? LOAD(uint, entries, first + i) : 0u;
#endif
  return quad;
}

void store_quad(uint first, uint end, uvec4 quad) {
#ifndef TEXEL_BUFFERS
  if (first + 4u <= end) {
    quads[first / 4u] = quad;
    return;
  }
#endif
  for (uint i = 0u; i < 4u; ++i) {
    if (first + i < end) STORE(entries, first + i, quad[i]);
  }
}

shared uint lane_sums[GROUP_SIZE];

// The sum of the earlier lanes' values, by the scan of Daniel Hillis and Guy Steele (1986).
uint sum_before(uint value, out uint total) {
  uint lane = gl_LocalInvocationID.x, inclusive = value;
  for (uint distance = 1u; distance < GROUP_SIZE; distance *= 2u) {
    lane_sums[lane] = inclusive;
    barrier();
    if (lane >= distance) inclusive += lane_sums[lane - distance];
    barrier();
  }
  lane_sums[lane] = inclusive;
  barrier();
  total = lane_sums[GROUP_SIZE - 1u];
  barrier();
  return inclusive - value;
}

void main() {
  uint lane = gl_LocalInvocationID.x, block = gl_WorkGroupID.x, block_size = OPAQUE(arguments.block_size);
  uint start = block * block_size, end = min(start + block_size, OPAQUE(arguments.count));
  uint own = 0u, sum;

#if defined(SUM_BLOCKS)
  for (uint first = start + 4u * lane; first < end; first += 4u * GROUP_SIZE) {
    uvec4 quad = load_quad(first, end);
    own += quad.x + quad.y + quad.z + quad.w;
  }
  sum_before(own, sum);
  if (lane == 0u) STORE(block_sums, block, sum);
#elif defined(SCAN_BLOCKS)
  for (uint earlier = lane; earlier < block; earlier += GROUP_SIZE) own += LOAD(uint, block_sums, earlier);
  sum_before(own, sum);
  for (; start < end; start += 4u * QUADS_PER_LANE * GROUP_SIZE) {
    uint first = start + 4u * QUADS_PER_LANE * lane, total;
    uvec4 within_lane[QUADS_PER_LANE];
    own = 0u;
    for (uint i = 0u; i < QUADS_PER_LANE; ++i) {
      uvec4 quad = load_quad(first + 4u * i, end);
      within_lane[i] = own + uvec4(0, quad.x, quad.x + quad.y, quad.x + quad.y + quad.z);
      own = within_lane[i].w + quad.w;
    }
    uint before_lane = sum + sum_before(own, total);
    for (uint i = 0u; i < QUADS_PER_LANE; ++i) store_quad(first + 4u * i, end, before_lane + within_lane[i]);
    sum += total;
  }
#endif
}
