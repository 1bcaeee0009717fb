// One claim. Agents make it in one pass, and later passes of the step learn the results:
//
//   claim_prey(sheep.id);
//
//   if (won_prey()) wolf.energy += 20.0;
//   if (prey_winner(sheep.id) != NO_ID) die();

// For each row, 1 + its id and 1 + the thing that it claims.
ARRAY_uint(, wishes$of);
ARRAY_uint(, awards$of);

// 0 if the table does not have the number. No table is more than half full.
uint look_up_$of(uint table, uint number) {
  uint entries = $entries, entry = first_probe_(number, entries);
  uint word = word_of_entry_(table, entry, entries), found = LOAD(uint, awards$of, word);
  while (found != 0u && found != number + 1u) {
    entry = next_probe_(entry, entries);
    word = word_of_entry_(table, entry, entries);
    found = LOAD(uint, awards$of, word);
  }
  return LOAD(uint, awards$of, word + 1u);
}

uint winner_of_$of(uint key) {
  uint ticket = look_up_$of(BIDS_, key);
  uint id = ticket_holder_(ticket, uvec2(LOAD(uint, awards$of, 0), LOAD(uint, awards$of, 1)));
#if $pairs
  // The holder bid for itself too, and needs both.
  if (look_up_$of(WISHES_, id) != key + 1u || look_up_$of(BIDS_, id) != ticket) return NO_ID;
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
  STORE(wishes$of, 2u * own_row_, own_id_ + 1u);
  STORE(wishes$of, 2u * own_row_ + 1u, valid ? key + 1u : 0u);
}

// Gives what this agent claimed, whether it won or not.
bool won_$claim(out $Target target) {
  CHECK_CLAIMANT_$of;
  uint key = look_up_$of(WISHES_, own_id_) - 1u;
  target = $thing;
  return key != NO_ID && winner_of_$of(key) == own_id_;
}

bool won_$claim() {
  $Target target;
  return won_$claim(target);
}
