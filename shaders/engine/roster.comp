#version 450
// roster[1 + agent.row] = agent
#include "prelude.glsl"

layout(local_size_x = AGENT_GROUP_SIZE) in;

void main() {
  if (invocation_index() >= agent_count) return;
  Agent agent = load_agent(invocation_index());
  OWN_(PACK_)(OWN_(roster), (agent.row + 1u) * OWN_(PACKED_WORDS_), agent)
}
