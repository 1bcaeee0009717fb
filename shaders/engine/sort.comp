#version 450
// Copies agents into the sorted arrays by cell: a counting sort, with a scan after each count.
//
//   COUNT_CELLS, then PLACE leaves each cell in order of arrival, which is enough for locality.
//   COUNT_CELLS, COUNT_BUCKETS, LIST, then RANK leaves it in order of key = scramble(id).
//
// A cell with n agents is cut into n buckets by key, so a bucket holds about one agent however
// crowded the cell is, and ranking within it takes constant time:
//   bucket = start of the cell + floor(n key / 2^32)
//   slot   = start of the bucket + the number of its keys below this one

#include "prelude.glsl"
#ifndef for_each_neighbour
#include "lib/cells.glsl"
#endif

layout(local_size_x = AGENT_GROUP_SIZE) in;

ARRAY_uint(, sort_arrivals);
ARRAY_uint(, sort_buckets);
ARRAY_uint(, sort_keys);
ARRAY_uint(, bucket_starts);

// PCG's output permutation, by Melissa O'Neill (2014). No two ids share a key.
uint scramble(uint id) {
  uint state = id * 747796405u + 2891336453u;
  uint word = (state >> (state >> 28) + 4u ^ state) * 277803737u;
  return word >> 22 ^ word;
}

void main() {
  uint slot = invocation_index();
  if (slot >= agent_count) return;
  Agent agent = load_agent(slot);
  uint cell = cell_of(agent.position), key = scramble(agent.id);

#if defined(COUNT_CELLS)
  uint arrival = ATOMIC_ADD(cell_starts, cell, 1u);
  STORE(sort_arrivals, slot, arrival);
#elif defined(PLACE)
  store_sorted(LOAD(uint, cell_starts, cell) + LOAD(uint, sort_arrivals, slot), agent);
#elif defined(COUNT_BUCKETS)
  uint start = LOAD(uint, cell_starts, cell), count = LOAD(uint, cell_starts, cell + 1u) - start;
  if (LOAD(uint, sort_arrivals, slot) == cells.crowded_at) atomicMax(any_cell_crowded, 1u);
  uint within, fraction;
  umulExtended(key, count, within, fraction);
  uint arrival = ATOMIC_ADD(bucket_starts, start + within, 1u);
  STORE(sort_buckets, slot, start + within);
  STORE(sort_arrivals, slot, arrival);
#elif defined(LIST)
  uint start = LOAD(uint, bucket_starts, LOAD(uint, sort_buckets, slot));
  STORE(sort_keys, start + LOAD(uint, sort_arrivals, slot), key);
#elif defined(RANK)
  uint bucket = LOAD(uint, sort_buckets, slot);
  uint start = LOAD(uint, bucket_starts, bucket), end = LOAD(uint, bucket_starts, bucket + 1u);
  uint place = start;
  for (uint i = start; i < end; ++i) place += uint(LOAD(uint, sort_keys, i) < key);
  store_sorted(place, agent);
#endif
}
