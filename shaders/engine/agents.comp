#version 450
// Calls the model's `void FUNCTION(inout Agent)` for each agent from a given slot on.

#define ARGUMENTS uint first_slot;
#include "model.glsl"
#include "engine/call_for_agent.glsl"

layout(local_size_x = AGENT_GROUP_SIZE) in;

void main() {
  uint slot = invocation_index();
  if (slot < arguments.first_slot || slot >= agent_count) return;
  Agent old = load_agent(slot);
  Agent agent = old;
  call_for_agent_(slot, agent);
  update_agent(slot, old, agent);
}
