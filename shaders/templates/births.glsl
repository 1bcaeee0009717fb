// Births and deaths, for a kind with a `capacity`. In the function of a step pass over agents:
//
//   if (agent.energy <= 0.0) die();
//   if (agent.energy > 2.0) { agent.energy /= 2.0; spawn(agent); }
//
// Both take effect when the pass ends; see engine/population.comp.

// Three runs of whole words, with a bit for each row that dies, for each slot whose agent dies, and for each
// row of the pass's kind that spawns one of this kind.
ARRAY_uint(, fates$of);
// The child of each of those rows.
ARRAY_uint(, nursery$of);

buffer lineage$of { uint next_id_$of, alive_$of, refused_births_$of; };
// In the latest step.
buffer turnover$of { uint births_$of, deaths_$of; };
buffer population$of__next { uvec3 next_groups_$of; uint next_count_$of; };

uint fate_run_$of() { return (capacity_$of + 31u) / 32u * 32u; }

void note_fate_$of(uint bit) { ATOMIC_OR_(fates$of, bit / 32u, 1u << bit % 32u); }

#if KIND_ == $number
#define MORTAL_
// Removes the agent that the function was called for.
void die() {
  note_fate_$of(own_row_);
  note_fate_$of(fate_run_$of() + own_slot_);
}
#endif

// Adds an agent with these fields and a new id. Of each kind, an agent has one child in a pass: the last.
void spawn($Agent child) {
#if $on_lattice
  child.position = floor(child.position) + 0.5;
#endif
  note_fate_$of(2u * fate_run_$of() + own_row_);
  PACK_$of(nursery$of, own_row_ * PACKED_WORDS_$of, child)
}
