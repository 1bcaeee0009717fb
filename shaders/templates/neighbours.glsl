// The loop of lib/neighbours.glsl over one kind.

struct $KindNeighbour {
  $members
  Point $offset;  // from the searching agent, the short way round
  float $distance;
};

// Returns the square of its distance.
float see_neighbour_($Agent agent, out $KindNeighbour other) {
  $copies
  other.$offset = short_way(agent.position - searcher_position_);
  float squared = dot(other.$offset, other.$offset);
  other.$distance = sqrt(squared);
  return squared;
}

#ifdef FEW_AGENTS_
bool next_range_$of(Search_ search) { return in_range_(search); }

Search_ begin_search_$of(float radius) {
  radius = max(radius, 0.0);
  Search_ search = Search_(within_reach_, 0u);
  for (Search_ rest = search; radius < cells.reach && in_range_(rest);) {
    uint slot = take_slot_(rest);
    $KindNeighbour other;
    if (see_neighbour_(load_agent$of(slot), other) >= radius * radius) search.left ^= bit_of_slot_(slot);
  }
  return search;
}

bool meet_(inout Search_ search, out $KindNeighbour other) {
  see_neighbour_(load_agent$of(take_slot_(search)), other);
  return true;
}
#else
bool next_range_$of(inout Search_ search) {
  if (search.rows_left <= 0) return false;
  uvec4 runs = take_runs_(search);
  join_runs_(search, uvec2(LOAD(uint, cell_starts$of, runs.x), LOAD(uint, cell_starts$of, runs.y)),
             uvec2(LOAD(uint, cell_starts$of, runs.z), LOAD(uint, cell_starts$of, runs.w)));
  return true;
}

Search_ begin_search_$of(float radius) {
  Search_ search = search_within_(radius);
  uint candidates = 0u;
  for (Search_ count = search; searcher_crowded_ && next_range_$of(count); count.next = count.end) {
    candidates += count.end - count.next;
  }
  sample_among_(search, candidates);
  return search;
}

// Takes the next candidate, and says whether it is a neighbour.
bool meet_(inout Search_ search, out $KindNeighbour other) {
  uint slot = take_slot_(search);
  bool itself = KIND_ == $number && slot == searcher_slot_;
  return see_neighbour_(load_sorted$of(slot), other) < (itself ? 0.0 : search.radius_squared);
}
#endif

#define for_each_$agent_within(other_, radius_) \
  for (Search_ search_ = begin_search_$of(radius_); next_range_$of(search_);) \
    for ($KindNeighbour other_; in_range_(search_);) \
      if (meet_(search_, other_))

#if $plain
#define for_each_neighbour(other_, radius_) for_each_$agent_within(other_, radius_)
#endif
