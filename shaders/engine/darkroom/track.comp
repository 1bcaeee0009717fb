#version 450
// Notes where each agent is, in id order, and finds its move since the note before:
//   move = position - its earlier position, the short way round
// An agent that is new has none, which is NaN. Nor has one that has jumped an eighth of the world.

#define ARGUMENTS uint room;
#include "prelude.glsl"

layout(local_size_x = AGENT_GROUP_SIZE) in;

#if DIMENSIONS == 2
#define POINTS_ ARRAY_vec2
#else
#define POINTS_ ARRAY_vec3
#endif
readonly buffer earlier_count { uint earlier_agents_; };
ARRAY_uint(readonly, earlier_ids);
POINTS_(readonly, earlier_positions);
writeonly buffer later_count { uint later_agents_; };
ARRAY_uint(writeonly, later_ids);
POINTS_(writeonly, later_positions);
POINTS_(writeonly, moves);

// The first row whose id is not less. Without births and deaths it is the agent's own.
uint earlier_row(Agent agent, uint rows) {
  uint low = 0u, high = rows;
  if (agent.row < rows && LOAD(uint, earlier_ids, agent.row) == agent.id) low = high = agent.row;
  while (low < high) {
    uint middle = (low + high) / 2u;
    if (LOAD(uint, earlier_ids, middle) < agent.id) low = middle + 1u; else high = middle;
  }
  return low;
}

void main() {
  uint slot = invocation_index();
  if (slot >= agent_count) return;
  Agent agent = load_agent(slot);
  uint rows = min(earlier_agents_, OPAQUE(arguments.room)), row = earlier_row(agent, rows);
  Point move = Point(uintBitsToFloat(0x7fc00000u));
  if (row < rows && LOAD(uint, earlier_ids, row) == agent.id) {
    Point way = offset_between(LOAD(Point, earlier_positions, row), agent.position);
    if (length(way) < 0.125 * min(world_size.x, world_size.y)) move = way;
  }
  STORE(moves, slot, move);
  STORE(later_ids, agent.row, agent.id);
  STORE(later_positions, agent.row, agent.position);
  if (slot == 0u) later_agents_ = agent_count;
}
