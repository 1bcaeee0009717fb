#version 450
// How crowded each agent is. A first stage counts all agents in the cells of a coarse grid:
//   crowding = the count, interpolated at the agent, x per_count
// where per_count makes it 1 for an even spread.

#define ARGUMENTS ivec3 size; float per_count;
#include "prelude.glsl"

layout(local_size_x = AGENT_GROUP_SIZE) in;

ARRAY_uint(, crowd_counts);
ARRAY_float(writeonly, crowding);

ivec3 crowd_size_ = OPAQUE(arguments.size);

uint crowd_cell(vec3 place) {
  vec3 size = vec3(crowd_size_), cell = floor(place);
  ivec3 inside = clamp(ivec3(world_wraps() ? cell - size * floor((cell + 0.5) / size) : cell), ivec3(0), crowd_size_ - 1);
  return uint((inside.z * crowd_size_.y + inside.y) * crowd_size_.x + inside.x);
}

void main() {
  uint slot = invocation_index();
  if (slot >= agent_count) return;
  Point share = (load_agent(slot).position - world_origin) / world_size;
  vec3 place = vec3(crowd_size_) * vec3(share.xy, DIMENSIONS == 3 ? share[DIMENSIONS - 1] : 0.5);
#ifdef COUNT_
  ATOMIC_ADD(crowd_counts, crowd_cell(place), 1u);
#else
  vec3 first = floor(place - 0.5), beyond = place - 0.5 - first;
  float sum = 0.0;
  for (int corner = 0; corner < 1 << DIMENSIONS; ++corner) {
    vec3 side = vec3(corner & 1, corner >> 1 & 1, corner >> 2), weights = abs(1.0 - side - beyond);
    sum += weights.x * weights.y * weights.z * float(LOAD(uint, crowd_counts, crowd_cell(first + side)));
  }
  STORE(crowding, slot, sum * arguments.per_count);
#endif
}
