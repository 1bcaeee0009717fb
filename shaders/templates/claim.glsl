// One claim. Agents make it in one pass, and later passes of the step learn the results:
//
//   claim_prey(sheep.id);
//
//   if (won_prey()) wolf.energy += 20.0;
//   if (prey_winner(sheep.id) != NO_ID) die();

// For each row, 1 + the thing that it claims in this pass.
ARRAY_uint(, wishes$of);

// The results of the latest such pass, from engine/claims.comp: the two keys of its tickets, and the number
// of agents then. There are no results while that is 0.
ARRAY_uint(, lots$of);
// For each row as it was then, its id and its wish.
ARRAY_uint(, claimed$of);
// For each thing, the greatest ticket.
ARRAY_uint(, bids$of);

// 0 if there is none.
uint bid_on_$of(uint key) {
  if (LOAD(uint, lots$of, 2) == 0u || key == NO_ID) return 0u;
#if $hashed
  // The table is never more than half full.
  uint entry = first_probe_(key, $entries), found = LOAD(uint, bids$of, 2u * entry);
  while (found != 0u && found != key + 1u) {
    entry = next_probe_(entry, $entries);
    found = LOAD(uint, bids$of, 2u * entry);
  }
  return LOAD(uint, bids$of, 2u * entry + 1u);
#else
  return LOAD(uint, bids$of, key);
#endif
}

// NO_ID if it claimed nothing. An agent is in the row that it had, unless some have died since.
uint claimed_by_$of(uint id, uint likely_row) {
  uint claimants = LOAD(uint, lots$of, 2);
  bool there = likely_row < claimants && LOAD(uint, claimed$of, 2u * likely_row) == id;
  uint row = there ? likely_row : 0u, end = there ? row + 1u : claimants;
  while (end - row > 1u) {
    uint middle = (row + end) / 2u;
    if (LOAD(uint, claimed$of, 2u * middle) <= id) row = middle;
    else end = middle;
  }
  return end > 0u && LOAD(uint, claimed$of, 2u * row) == id ? LOAD(uint, claimed$of, 2u * row + 1u) - 1u : NO_ID;
}

uint winner_of_$of(uint key) {
  uint ticket = bid_on_$of(key), id = ticket_holder_(ticket, uvec2(LOAD(uint, lots$of, 0), LOAD(uint, lots$of, 1)));
#if $pairs
  // The holder bid for itself too, and needs both.
  if (claimed_by_$of(id, id) != key || bid_on_$of(id) != ticket) return NO_ID;
#endif
  return ticket == 0u ? NO_ID : id;
}

uint $claim_winner($Target target) { return winner_of_$of($key); }

#if KIND_ != $by
// The engine refuses a kernel that uses it.
buffer outsider$of { uint stray_claim_$of; };
#define CHECK_CLAIMANT_$of stray_claim_$of = 1u
#else
#define CHECK_CLAIMANT_$of
#endif

// The last call counts. What does not exist cannot be claimed.
void claim_$claim($Target target) {
  CHECK_CLAIMANT_$of;
  uint key = $key;
  bool valid = $exists && !($pairs == 1 && key == own_id_);
  STORE(wishes$of, own_row_, valid ? key + 1u : 0u);
}

// Gives what this agent claimed, whether it won or not.
bool won_$claim(out $Target target) {
  CHECK_CLAIMANT_$of;
  uint key = claimed_by_$of(own_id_, own_row_);
  target = $thing;
  return winner_of_$of(key) == own_id_;
}

bool won_$claim() {
  $Target target;
  return won_$claim(target);
}
