#version 450
// Finds who is where on a lattice, and carries out the moves that a pass has asked for.
//
//   OCCUPY  occupants[1 + cell] = agent
//   MARK    bids[cell] = the greatest ticket among those that want it, or HELD if an agent is there
//           tally      = 1 for each row that wants any empty cell, then for each cell that is held or wanted
//   MOVE    once the tally is scanned: whoever holds the ticket of a cell goes there, and the m-th of M
//           agents that want any goes to the shuffled(m)-th of E empty cells, if shuffled(m) < E
//
// The shuffle is of the numbers below max(M, E), so every way to pair agents with cells is as likely.
#define ARGUMENTS uint fault; uint starting; uint placed;
#include "prelude.glsl"

layout(local_size_x = AGENT_GROUP_SIZE) in;

ARRAY_uint(, lattice_bids);
ARRAY_uint(, lattice_tally);

const uint HELD = ~0u;

// The tally of the cells follows that of the rows.
uint tally_before(uint cell) { return LOAD(uint, lattice_tally, OWN_(capacity_) + cell); }

uint empty_before(uint cell, uint movers) { return cell - (tally_before(cell) - movers); }

// NO_ID if the lots leave this agent without one.
uint draw_empty_cell(uint row) {
  uint end = place_number_(lattice_size() - 1, lattice_size()) + 1u;
  uint movers = tally_before(0u), empty = empty_before(end, movers);
  uint drawn = shuffled_(LOAD(uint, lattice_tally, row), max(movers, empty), SHUFFLE_ROUNDS_);
  uint cell = 0u;
  while (end - cell > 1u) {
    uint middle = (cell + end) / 2u;
    if (empty_before(middle, movers) <= drawn) cell = middle;
    else end = middle;
  }
  return drawn < empty ? cell : NO_ID;
}

void main() {
  uint slot = invocation_index();
  if (slot >= agent_count) return;
  Agent agent = load_agent(slot);
  uint own = place_number_(cell_under(agent.position), lattice_size());
#if defined(OCCUPY)
  uint first = (own + 1u) * (OWN_(PACKED_WORDS_) + 1u);
  if (ATOMIC_EXCHANGE_(OWN_(occupants), first, agent.row + 1u) != 0u) report_fault_(OPAQUE(arguments.fault));
  OWN_(PACK_)(OWN_(occupants), first + 1u, agent)
#else
  // The first rows may have been given their cells by a file.
  uint wish = agent.row < OPAQUE(arguments.placed) ? STAYS_ : LOAD(uint, lattice_wishes, agent.row);
  uint wanted = wish - FIRST_CELL_;
#if defined(MARK)
  // At the start, an agent that asks for a cell has none yet.
  if (wish == STAYS_ || OPAQUE(arguments.starting) == 0u) {
    if (ATOMIC_MAX_(lattice_bids, own, HELD) == HELD) report_fault_(OPAQUE(arguments.fault));
    STORE(lattice_tally, OWN_(capacity_) + own, 1u);
  }
  if (wish == ANY_CELL_) STORE(lattice_tally, agent.row, 1u);
  if (wish >= FIRST_CELL_) {
    ATOMIC_MAX_(lattice_bids, wanted, random_ticket(agent.id));
    STORE(lattice_tally, OWN_(capacity_) + wanted, 1u);
  }
#elif defined(MOVE)
  if (wish == STAYS_) return;
  uint cell = NO_ID;
  if (wish == ANY_CELL_) cell = draw_empty_cell(agent.row);
  else if (LOAD(uint, lattice_bids, wanted) == random_ticket(agent.id)) cell = wanted;
  if (cell != NO_ID) STORE(OWN_(field_position), slot, Point(numbered_place_(cell, lattice_size())) + 0.5);
#endif
#endif
}
