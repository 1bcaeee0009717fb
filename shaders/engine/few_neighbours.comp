#version 450
// neighbours.comp for a world that is a single workgroup. It needs no cells, for each agent i tests all:
//   bit j of within_reach = j != i and |position_j - position_i| < reach
// Agents must be stored in id order, which is then the order of the visits. None is changed until all have
// finished, so they need no copy.

#extension GL_EXT_control_flow_attributes : require
#define FEW_AGENTS_
#include "model.glsl"
#include "engine/call_for_agent.glsl"

layout(local_size_x = 128) in;

shared Point positions_[128];

void main() {
  uint slot = gl_LocalInvocationID.x;
  bool cut = a_loop_was_cut_();
  Agent old = load_agent(slot);
  Agent agent = old;
  positions_[slot] = agent.position;
  barrier();

  // Unrolled, and before any branch, lavapipe reads each position once for all its lanes.
  uvec4 near_ = uvec4(0);
  [[unroll]] for (int j_ = 0; j_ < 128; ++j_) {
    Point offset_ = short_way(positions_[j_] - agent.position);
    near_[j_ / 32] |= dot(offset_, offset_) < cells.reach * cells.reach ? 1u << j_ % 32 : 0u;
  }
  ivec4 living_ = int(agent_count) - ivec4(0, 32, 64, 96);
  uvec4 live_bits_ = mix((uvec4(1) << clamp(living_, 0, 31)) - 1u, uvec4(~0u), greaterThan(living_, ivec4(31)));
  within_reach_ = near_ & live_bits_ & ~bit_of_slot_(slot);

  searcher_slot_ = slot;
  searcher_position_ = agent.position;
  bool acts_ = slot < agent_count && !cut;
  if (acts_) call_for_agent_(slot, agent);
  groupMemoryBarrier();
  barrier();
  if (acts_) update_agent(slot, old, agent);
  if (slot == 0u) sampled_count = 0u;
}
