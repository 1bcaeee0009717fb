// Births and deaths, for a kind with a `capacity`. In the function of a step pass over agents:
//
//   if (agent.energy <= 0.0) die();
//   if (agent.energy > 2.0) { agent.energy /= 2.0; spawn(agent); }
//
// Both take effect when the pass ends; see engine/population.comp.

// 1 for each row that dies, then for each slot whose agent dies, then for each row of the pass's kind that
// spawns one of this kind, and a last entry for their prefix sum.
ARRAY_uint(, fates$of);
// The child of each of those rows.
ARRAY_uint(, nursery$of);

buffer lineage$of { uint next_id_$of, alive_$of, refused_births_$of; };
// In the latest step.
buffer turnover$of { uint births_$of, deaths_$of; };
buffer population$of__next { uvec3 next_groups_$of; uint next_count_$of; };

#if KIND_ == $number
#define MORTAL_
// Removes the agent that the function was called for.
void die() {
  STORE(fates$of, own_row_, 1u);
  STORE(fates$of, capacity_$of + own_slot_, 1u);
}
#endif

// Adds an agent with these fields and a new id. Of each kind, an agent has one child in a pass: the last.
void spawn($Agent child) {
  STORE(fates$of, 2u * capacity_$of + own_row_, 1u);
  PACK_$of(nursery$of, own_row_ * PACKED_WORDS_$of, child)
}
