#version 450
// Settles the claims of a pass. Each agent draws a ticket that no other has, in an order that is random:
//   bids[thing] = the greatest ticket among the agents that claim it
// For pairs, an agent also bids for itself, so that it cannot both win and be won. This is one round of
// the matching of Amos Israeli and Alon Itai (1986), with the lots of Michael Luby (1986).
#define ARGUMENTS uint rows; uint entries; uint pairs; uint claim;
#include "prelude.glsl"
#include "lib/claims.glsl"

layout(local_size_x = AGENT_GROUP_SIZE) in;

ARRAY_uint(, wishes);
ARRAY_uint(, awards);

void raise_entry(uint table, uint number, uint value) {
  uint entries = OPAQUE(arguments.entries);
  for (uint entry = first_probe_(number, entries);; entry = next_probe_(entry, entries)) {
    uint word = word_of_entry_(table, entry, entries);
    uint found = ATOMIC_COMP_SWAP_(awards, word, 0u, number + 1u);
    if (found == 0u || found == number + 1u) {
      ATOMIC_MAX_(awards, word + 1u, value);
      break;
    }
  }
}

void main() {
  uint row = invocation_index();
  // Each claim has lots of its own.
  uvec2 keys = pcg4d(uvec4(~random_key, ~0u, ~1u - arguments.claim)).xy;
  if (row == 0u) {
    STORE(awards, 0, keys.x);
    STORE(awards, 1, keys.y);
  }
  uint wish = row < OPAQUE(arguments.rows) ? LOAD(uint, wishes, 2u * row + 1u) : 0u;
  if (wish == 0u) return;
  uint id = LOAD(uint, wishes, 2u * row) - 1u, ticket = ticket_of_(id, keys);
  raise_entry(WISHES_, id, wish);
  raise_entry(BIDS_, wish - 1u, ticket);
  if (OPAQUE(arguments.pairs) == 1u) raise_entry(BIDS_, id, ticket);
}
