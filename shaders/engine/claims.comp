#version 450
// Settles the claims of a pass. Each agent draws a ticket that no other has, in an order that is random:
//   bids[thing] = the greatest ticket among the agents that claim it
// For pairs, an agent also bids for itself, so that it cannot both win and be won. This is one round of
// the matching of Amos Israeli and Alon Itai (1986), with the lots of Michael Luby (1986).
#define ARGUMENTS uint claim; uint entries;
#include "prelude.glsl"
#include "lib/claims.glsl"

layout(local_size_x = AGENT_GROUP_SIZE) in;

// As in templates/claim.glsl.
ARRAY_uint(readonly, wishes);
ARRAY_uint(, lots);
ARRAY_uint(, claimed);
ARRAY_uint(, bids);

void bid(uint key, uint ticket) {
#if HASHED
  uint entries = OPAQUE(arguments.entries);
  for (uint entry = first_probe_(key, entries);; entry = next_probe_(entry, entries)) {
    uint found = ATOMIC_COMP_SWAP_(bids, 2u * entry, 0u, key + 1u);
    if (found == 0u || found == key + 1u) {
      ATOMIC_MAX_(bids, 2u * entry + 1u, ticket);
      break;
    }
  }
#else
  ATOMIC_MAX_(bids, key, ticket);
#endif
}

void main() {
  uint slot = invocation_index();
  if (slot >= agent_count) return;
  // Each claim has lots of its own.
  uvec2 keys = pcg4d(uvec4(~random_key, ~0u, ~1u - arguments.claim)).xy;
  if (slot == 0u) {
    STORE(lots, 0, keys.x);
    STORE(lots, 1, keys.y);
    STORE(lots, 2, agent_count);
  }
  Agent agent = load_agent(slot);
  uint wish = LOAD(uint, wishes, agent.row);
  STORE(claimed, 2u * agent.row, agent.id);
  STORE(claimed, 2u * agent.row + 1u, wish);
  if (wish == 0u) return;
  bid(wish - 1u, ticket_of_(agent.id, keys));
  if (PAIRS == 1) bid(agent.id, ticket_of_(agent.id, keys));
}
