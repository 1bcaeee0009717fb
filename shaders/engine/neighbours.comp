#version 450
// Calls the model's `void FUNCTION(inout Agent)` for each sorted agent, and stores the result as the
// new state. The sorted arrays stay as they are, so every agent sees the same old neighbours.

#define ARGUMENTS uint two;
#include "model.glsl"

layout(local_size_x = AGENT_GROUP_SIZE) in;

buffer fault { uint loops_were_cut; };

// Once an invocation has used up its iterations, old lavapipe silently leaves every loop after one
// pass. The bound is an argument, so that the compiler must keep this loop.
bool loops_still_run() {
  uint laps = 0u;
  while (laps < arguments.two) ++laps;
  return laps == 2u;
}

void main() {
  uint slot = invocation_index();
  if (slot >= agent_count || loops_were_cut != 0u) return;
  Agent agent = load_sorted(slot);
  random_stream = agent.id;
  searcher_slot = slot;
  searcher_position = agent.position;
  searcher_crowded = any_cell_crowded != 0u;
  FUNCTION(agent);
  store_agent(slot, agent);
  if (searcher_sampled && atomicAdd(sampled_count, 1u) == 0u) atomicAdd(sampled_passes, 1u);
  if (!loops_still_run()) atomicMax(loops_were_cut, 1u);
}
