// The hash table in which a claim on agents keeps its bids, since their ids may be far apart. An entry is two
// words: 1 + an id or else 0, and the bid. Where it lands depends on the order of arrival, but what is
// found there does not.

uint first_probe_(uint id, uint entries) {
  uint entry, fraction;
  umulExtended(permute_(id, 0u) << 1, entries, entry, fraction);
  return entry;
}

uint next_probe_(uint entry, uint entries) { return entry + 1u == entries ? 0u : entry + 1u; }
