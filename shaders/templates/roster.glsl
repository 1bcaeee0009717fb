// Reading an agent by its id, as it was before the pass:
//
//   Agent partner;
//   if (find_agent(agent.partner, partner)) agent.velocity = partner.velocity;
//
// The roster is a copy of the agents in id order, after one that is all zeros.
ARRAY_uint(, roster$of);

uint id_in_row_$of(uint row) { return LOAD(uint, roster$of, (row + 1u) * PACKED_WORDS_$of); }

// NO_ID if no agent has that id. No row is past its agent's id, and until one dies they are equal.
uint row_of_id_$of(uint id) {
  uint end = id < $agent_count ? id + 1u : $agent_count;
  uint row = end > 0u && id_in_row_$of(end - 1u) <= id ? end - 1u : 0u;
  while (end - row > 1u) {
    uint middle = (row + end) / 2u;
    if (id_in_row_$of(middle) <= id) row = middle;
    else end = middle;
  }
  return end > 0u && id_in_row_$of(row) == id ? row : NO_ID;
}

bool find_in_row_$of(uint row, out $Agent agent) {
  UNPACK_$of(roster$of, (row + 1u) * PACKED_WORDS_$of, agent)
  agent.row = row;
  if (row == NO_ID) agent.id = NO_ID;
  return row != NO_ID;
}

bool find_$agent(uint id, out $Agent agent) { return find_in_row_$of(row_of_id_$of(id), agent); }
