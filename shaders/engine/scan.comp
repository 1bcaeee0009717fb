#version 450
// An exclusive prefix sum, a block of entries to each workgroup:
//   SUM_BLOCKS:  block_sums[b] = sum of entries[i] over the block b
//   otherwise:   entries[i] <- block_sums[b] + sum of entries[j] over j < i in the block b
// Between the two, block_sums is itself scanned.

#define ARGUMENTS uint count; uint has_block_sums;
#include "prelude.glsl"

layout(local_size_x = GROUP_SIZE) in;

ARRAY_uint(, entries);
ARRAY_uint(, block_sums);

shared uint lane_sums[GROUP_SIZE];

void main() {
  uint lane = gl_LocalInvocationID.x, first = invocation_index() * PER_LANE;
  uint values[PER_LANE];
  uint own = 0u;
  for (uint i = 0u; i < PER_LANE; ++i) {
    values[i] = first + i < arguments.count ? LOAD(uint, entries, first + i) : 0u;
    own += values[i];
  }

  // Hillis and Steele's scan of the lanes' sums.
  uint inclusive = own;
  for (uint distance = 1u; distance < GROUP_SIZE; distance *= 2u) {
    lane_sums[lane] = inclusive;
    barrier();
    if (lane >= distance) inclusive += lane_sums[lane - distance];
    barrier();
  }

#if SUM_BLOCKS
  if (lane == GROUP_SIZE - 1u && group_index() * GROUP_SIZE * PER_LANE < arguments.count) {
    STORE(block_sums, group_index(), inclusive);
  }
#else
  uint sum = inclusive - own;
  if (arguments.has_block_sums != 0u && first < arguments.count) sum += LOAD(uint, block_sums, group_index());
  for (uint i = 0u; i < PER_LANE; ++i) {
    if (first + i < arguments.count) STORE(entries, first + i, sum);
    sum += values[i];
  }
#endif
}
