#version 450
// Carries out the births and deaths of a pass. Rows are in id order, so
// with D(r) deaths in the rows before r, and B(p) spawns in the parents' rows before p:
//   a survivor moves to row r - D(r)
//   a child gets row survivors + B(p) and id next_id + B(p), if that row is within the capacity
// When there is not room for all, the B(p) are shuffled first, so that each child has the same chance.
// Survivors close up in the order in which they are stored, so those that were sorted by cell stay so.
//
//   SETTLE  writes both to the sorted arrays
//   COUNT   then notes the new numbers
//   BEGIN   notes the numbers of the first agents
//   RESUME  takes them from a checkpoint, whose agents are in id order
#define ARGUMENTS uint parents; uint ids_are_kept;
#include "prelude.glsl"

layout(local_size_x = AGENT_GROUP_SIZE) in;

// Ids stay below it, so that a CSV of agents can be read back.
const uint ID_LIMIT = 0x80000000u;

void publish_count(uint count) {
  uint groups = (count + AGENT_GROUP_SIZE - 1u) / AGENT_GROUP_SIZE;
  OWN_(next_groups_) = groups <= MOST_GROUPS_ ? uvec3(groups, 1, 1)
                                              : uvec3(FOLDED_ROW_, (groups + FOLDED_ROW_ - 1u) / FOLDED_ROW_, 1);
  OWN_(next_count_) = count;
  OWN_(alive_) = count;
}

// For each word of `fates`, the bits that are set in those before it.
ARRAY_uint(readonly, fate_sums);

struct Fate {
  bool set;
  uint earlier;
};

Fate fate_at(uint bit) {
  uint word = LOAD(uint, OWN_(fates), bit / 32u), mask = 1u << bit % 32u;
  return Fate((word & mask) != 0u, LOAD(uint, fate_sums, bit / 32u) + bitCount(word & mask - 1u));
}

void main() {
  uint slot = invocation_index(), most = OWN_(capacity_);
#if defined(BEGIN)
  if (slot > 0u) return;
  OWN_(alive_) = agent_count;
  // Agents that are written in mid-run may remember the ids of the dead.
  uint least = OPAQUE(arguments.ids_are_kept) == 1u ? OWN_(next_id_) : 0u;
  OWN_(next_id_) = max(least, agent_count == 0u ? 0u : LOAD(uint, OWN_(field_id), agent_count - 1u) + 1u);
#elif defined(RESUME)
  if (slot < most) STORE(OWN_(field_row), slot, slot);
  if (slot == 0u) publish_count(min(OWN_(alive_), most));
#else
  uint parents = OPAQUE(arguments.parents), run = OWN_(fate_run_)();
  uint died = LOAD(uint, fate_sums, run / 32u), survivors = agent_count - died;
  uint wanted = fate_at(2u * run + parents).earlier - 2u * died, born = min(wanted, most - survivors);
  // When the ids run out, every agent takes its row as its id, which keeps their order.
  uint next_id = OWN_(next_id_);
  bool renumber = next_id > ID_LIMIT - born;
#if defined(COUNT)
  if (slot > 0u) return;
  if (renumber && OPAQUE(arguments.ids_are_kept) == 1u) report_fault_(IDS_SPENT_);
  publish_count(survivors + born);
  OWN_(next_id_) = (renumber ? survivors : next_id) + born;
  OWN_(births_) += born;
  OWN_(deaths_) += died;
  OWN_(refused_births_) += min(wanted - born, ~OWN_(refused_births_));
#elif defined(SETTLE)
  if (slot >= max(agent_count, parents)) return;
  Agent agent = load_agent(min(slot, most - 1u));
  Fate death = fate_at(agent.row);
  if (slot < agent_count && !death.set) {
    agent.row -= death.earlier;
    if (renumber) agent.id = agent.row;
    store_sorted(slot - (fate_at(run + slot).earlier - died), agent);
  }
  // The same invocation sees to the child of the parent in that row.
  Fate birth = fate_at(2u * run + min(slot, parents));
  uint place = shuffled_(birth.earlier - 2u * died, wanted, birth.set && born < wanted ? SHUFFLE_ROUNDS_ : 0u);
  if (birth.set && place < born) {
    Agent child;
    OWN_(UNPACK_)(OWN_(nursery), slot * OWN_(PACKED_WORDS_), child)
    child.row = survivors + place;
    child.id = renumber ? child.row : next_id + place;
    store_sorted(child.row, child);
  }
#endif
#endif
}
