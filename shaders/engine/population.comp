#version 450
// Carries out the births and deaths of a pass. Rows are in id order, and `fates` has been scanned, so
// with D(r) deaths and B(r) spawns in the rows before r:
//   a survivor moves to row r - D(r)
//   its child gets row survivors + B(r) and id next_id + B(r), if that row is within the capacity
// When there is not room for all, the B(r) are shuffled first, so that each child has the same chance.
// Survivors close up in the order in which they are stored, so those that were sorted by cell stay so.
//
//   SETTLE  writes both to the sorted arrays
//   COUNT   then notes the new numbers
//   BEGIN   notes the numbers of the first agents
//   RESUME  takes them from a checkpoint, whose agents are in id order

#include "prelude.glsl"

layout(local_size_x = AGENT_GROUP_SIZE) in;

buffer population__next { uvec3 next_groups; uint next_count; };

// Ids stay below it, so that a CSV of agents can be read back.
const uint ID_LIMIT = 0x80000000u;

void publish_count(uint count) {
  uint groups = (count + AGENT_GROUP_SIZE - 1u) / AGENT_GROUP_SIZE;
  next_groups = groups <= MOST_GROUPS_ ? uvec3(groups, 1, 1)
                                       : uvec3(FOLDED_ROW_, (groups + FOLDED_ROW_ - 1u) / FOLDED_ROW_, 1);
  next_count = count;
  alive_ = count;
}

uint fates_before(uint entry) { return LOAD(uint, fates, entry); }

// A random permutation of the numbers below `count`: the swap-or-not shuffle of Viet Tung Hoang, Ben Morris
// and Phillip Rogaway (2012).
uint shuffled_(uint place, uint count, uint rounds) {
  for (uint i = 0u; i < rounds; ++i) {
    uint sum = pcg4d(uvec4(~random_key, i, ~0u)).x % count;
    uint partner = sum >= place ? sum - place : sum + count - place;
    if (pcg4d(uvec4(~random_key, i, max(place, partner))).x >> 31 == 1u) place = partner;
  }
  return place;
}

void main() {
  uint slot = invocation_index();
#if defined(BEGIN)
  if (slot > 0u) return;
  alive_ = agent_count;
  next_id_ = LOAD(uint, field_id, agent_count - 1u) + 1u;
#elif defined(RESUME)
  if (slot < capacity_()) STORE(field_row, slot, slot);
  if (slot == 0u) publish_count(min(alive_, capacity_()));
#else
  uint most = capacity_(), died = fates_before(most), survivors = agent_count - died;
  uint wanted = fates_before(2u * most) - died, born = min(wanted, most - survivors);
  // When the ids run out, every agent takes its row as its id, which keeps their order.
  bool renumber = next_id_ > ID_LIMIT - born;

#if defined(COUNT)
  if (slot > 0u) return;
  publish_count(survivors + born);
  next_id_ = (renumber ? survivors : next_id_) + born;
  births_ += born;
  deaths_ += died;
  refused_births_ += min(wanted - born, ~refused_births_);
#elif defined(SETTLE)
  if (slot >= agent_count) return;
  Agent agent = load_agent(slot);
  uint row = agent.row, elder_children = fates_before(most + row) - died;
  if (fates_before(row + 1u) == fates_before(row)) {
    agent.row = row - fates_before(row);
    if (renumber) agent.id = agent.row;
    store_sorted(slot - (fates_before(2u * most + slot) - died - wanted), agent);
  }
  bool spawned = fates_before(most + row + 1u) - died > elder_children;
  uint place = shuffled_(elder_children, wanted, spawned && born < wanted ? 24u : 0u);
  if (spawned && place < born) {
    Agent child = children_[row];
    child.row = survivors + place;
    child.id = renumber ? child.row : next_id_ + place;
    store_sorted(child.row, child);
  }
#endif
#endif
}
