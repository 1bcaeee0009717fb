#version 450
// Calls the model's `void FUNCTION(Agent)` for a run of agents, to draw their shapes.

#define ARGUMENTS int first_row; uint first_slot;
#include "model.glsl"

layout(local_size_x = AGENT_GROUP_SIZE) in;

void main() {
  first_ink_row_ = OPAQUE(arguments.first_row);
  uint slot = OPAQUE(arguments.first_slot) + invocation_index();
  if (slot >= agent_count) return;
  Agent agent = load_agent(slot);
  random_stream = agent.id;
  drawn_slot = slot;
  FUNCTION(agent);
}
