#version 450
// Calls the model's `void FUNCTION(Agent)` for each agent, to draw its shapes.

#include "model.glsl"

layout(local_size_x = AGENT_GROUP_SIZE) in;

void main() {
  uint slot = invocation_index();
  if (slot >= agent_count) return;
  Agent agent = load_agent(slot);
  random_stream = agent.id;
  drawn_slot = slot;
  FUNCTION(agent);
}
