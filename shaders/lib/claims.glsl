// How a claim's results are kept; see engine/claims.comp. They are in two hash tables, whose entries are
// two words: 1 + a number or else 0, and its value.
//
//   word 0 and 1   the keys of the tickets
//   table 0        for each thing that was claimed, the greatest ticket
//   table 1        for each id, 1 + the thing that it claimed
//
// Where an entry lands depends on the order of arrival, but what is found there does not.
const uint BIDS_ = 0u, WISHES_ = 1u;

uint first_probe_(uint number, uint entries) {
  uint entry, fraction;
  umulExtended(permute_(number, 0u) << 1, entries, entry, fraction);
  return entry;
}

uint next_probe_(uint entry, uint entries) { return entry + 1u == entries ? 0u : entry + 1u; }

uint word_of_entry_(uint table, uint entry, uint entries) { return 2u + 2u * (table * entries + entry); }
