// Who is in a cell of the lattice, as they were before the pass:
//
//   for_each_agent_around(other, agent.position, 1) alike += int(other.group == agent.group);
//
// For each cell, after one that is always empty: 1 + the row of its agent or else 0, and then that agent.
ARRAY_uint(, occupants$of);

bool find_in_cell_$of(uint number, out $Agent agent) {
  uint first = (number + 1u) * (PACKED_WORDS_$of + 1u);
  UNPACK_$of(occupants$of, first + 1u, agent)
  agent.row = LOAD(uint, occupants$of, first) - 1u;
  if (agent.row == NO_ID) agent.id = NO_ID;
  return agent.row != NO_ID;
}

bool find_$agent_at(Cell_ cell, out $Agent agent) { return find_in_cell_$of(number_of_cell_(cell), agent); }

#define for_each_$agent_around(other_, position_, radius_) \
  for (Around_ around_ = begin_around_(position_, radius_); around_.more; around_.more = false) \
    for ($Agent other_; around_.more;) \
      if (find_in_cell_$of(take_cell_(around_), other_))
