#version 450
// Calls the model's `void FUNCTION(inout Agent)` for each agent, and stores the result as the new state.
// The sorted arrays stay as they are, so every agent sees the same old neighbours. A kind that is
// AMONG_OWN has been sorted too, and takes that order.
#include "model.glsl"
#include "engine/call_for_agent.glsl"

layout(local_size_x = AGENT_GROUP_SIZE) in;

void main() {
  uint slot = invocation_index();
  // Before any branch, lavapipe reads these once for all its lanes.
  bool cut = a_loop_was_cut_();
  searcher_crowded_ = any_cell_crowded != 0u;
  if (slot >= agent_count || cut) return;
#if AMONG_OWN
  Agent agent = load_sorted(slot);
#else
  Agent agent = load_agent(slot);
#endif
  searcher_slot_ = slot;
  searcher_position_ = agent.position;
  call_for_agent_(slot, agent);
  store_agent(slot, agent);
  if (searcher_sampled_ && atomicAdd(sampled_count, 1u) == 0u) atomicAdd(sampled_passes, 1u);
}
