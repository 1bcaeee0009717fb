#version 450
// Calls the model's `void FUNCTION(inout Agent)` for each agent, and stores the result as the new state.
// The sorted arrays stay as they are, so all see the same old agents. A kind that is AMONG_OWN takes the
// tree's order.

#define ARGUMENTS uint count; uint leaves;
#include "model.glsl"
#include "engine/call_for_agent.glsl"

layout(local_size_x = AGENT_GROUP_SIZE) in;

void main() {
  uint place = invocation_index();
  if (place >= agent_count || a_loop_was_cut_()) return;
#if AMONG_OWN
  Agent agent = load_sorted(row_of(LOAD(vec4, tree_points, place)));
#else
  Agent agent = load_agent(place);
#endif
  uint key = pcg4d(uvec4(~random_key, agent.id, 1u << 31)).x;
  seeker = Seeker(agent.position, AMONG_OWN == 1 ? place : NO_ID, SEARCHED_COUNT_, OPAQUE(arguments.count),
                  OPAQUE(arguments.leaves), key);
  call_for_agent_(place, agent);
  store_agent(place, agent);
}
