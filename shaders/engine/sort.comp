#version 450
// Copies agents into the sorted arrays by cell: a counting sort, with a scan after its first stage.
//
//   ARRIVE, then PLACE leaves each cell in order of arrival, which is enough for locality.
//   COUNT, LINK, then RANK leaves it in order of key = scramble(id).
//
// A cell with n agents is cut by key into m = ceil(n / BUCKET_SIZE) buckets, so that a bucket is
// small however crowded the cell is:
//   bucket = floor(m key / 2^32)
//   slot   = start of the cell + agents in its earlier buckets + keys below this one in the bucket
// A bucket is a linked list. The sizes of a cell's buckets are summed in a binary indexed tree, by
// Peter Fenwick (1994), which needs no dispatch of its own. A cell of one bucket has no tree.

#include "prelude.glsl"
#include "lib/cells.glsl"

layout(local_size_x = AGENT_GROUP_SIZE) in;

const uint BUCKET_SIZE = 4u;

ARRAY_uint(, sort_arrivals);
// A cell's entries in these two begin at the cell's start.
ARRAY_uint(, bucket_heads);
ARRAY_uint(, bucket_sums);
// For each agent, the next in its bucket. Like a head, it is a slot plus 1, or 0 for none.
ARRAY_uint(, bucket_links);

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
  uint cell = cell_of(agent.position);

#if defined(ARRIVE)
  uint arrival = ATOMIC_ADD(OWN_(cell_starts), cell, 1u);
  STORE(sort_arrivals, slot, arrival);
#elif defined(PLACE)
  store_sorted(LOAD(uint, OWN_(cell_starts), cell) + LOAD(uint, sort_arrivals, slot), agent);
#elif defined(COUNT)
  ATOMIC_ADD(OWN_(cell_starts), cell, 1u);
#else
  uint start = LOAD(uint, OWN_(cell_starts), cell), count = LOAD(uint, OWN_(cell_starts), cell + 1u) - start;
  uint key = scramble(agent.id), buckets = (count + BUCKET_SIZE - 1u) / BUCKET_SIZE;
  uint bucket, fraction;
  umulExtended(key, buckets, bucket, fraction);
#if defined(LINK)
  uint next = ATOMIC_EXCHANGE_(bucket_heads, start + bucket, slot + 1u);
  STORE(bucket_links, slot, next);
  for (uint i = bucket + 1u; i < buckets; i += i & -i) ATOMIC_ADD(bucket_sums, start + i, 1u);
  // One agent of each bucket is enough to say so.
  if (next == 0u && count > cells.crowded_at) atomicMax(any_cell_crowded, 1u);
#elif defined(RANK)
  uint place = start;
  for (uint i = bucket; i > 0u; i &= i - 1u) place += LOAD(uint, bucket_sums, start + i);
  // The list is never empty, but SwiftShader gets this sum wrong in a do-while loop.
  for (uint link = LOAD(uint, bucket_heads, start + bucket); link != 0u;
       link = LOAD(uint, bucket_links, link - 1u)) {
    place += uint(scramble(load_agent(link - 1u).id) < key);
  }
  store_sorted(place, agent);
#endif
#endif
}
