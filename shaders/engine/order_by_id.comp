#version 450
// sorted[agent.row] = agent

#include "prelude.glsl"

layout(local_size_x = AGENT_GROUP_SIZE) in;

void main() {
  uint slot = invocation_index();
  if (slot >= agent_count) return;
  Agent agent = load_agent(slot);
  store_sorted(agent.row, agent);
}
