#version 450
// Gives new agents the ids that follow the highest so far. Storage must be in id order.

#define ARGUMENTS uint first_slot;
#include "prelude.glsl"

layout(local_size_x = AGENT_GROUP_SIZE) in;

void main() {
  uint slot = invocation_index(), first = arguments.first_slot;
  if (slot < first || slot >= agent_count) return;
  Agent agent = load_agent(slot);
  agent.row = slot;
  agent.id = (first == 0u ? 0u : LOAD(uint, OWN_(field_id), first - 1u) + 1u) + slot - first;
  store_agent(slot, agent);
}
