#version 450
// Sizes a dispatch that stacked worlds share:
//   groups = (the most that any world needs, 1, the number of worlds)
layout(local_size_x = 64) in;

layout(push_constant) uniform constants_block { uint first_word, worlds; };

// From first_word on: where each world's number is among `needs`.
readonly buffer stacked_rows { uint places[]; };
readonly buffer needs { uint needed[]; };
writeonly buffer groups { uvec3 shared_groups; };

shared uint most;

void main() {
  // See OPAQUE in lib/core.glsl.
  uint lane = gl_LocalInvocationID.x, zero = gl_WorkGroupID.z >> 16;
  if (lane == 0u) most = 0u;
  barrier();
  for (uint world = lane; world < worlds + zero; world += gl_WorkGroupSize.x) {
    atomicMax(most, needed[places[first_word + world]]);
  }
  barrier();
  if (lane == 0u) shared_groups = uvec3(most, 1, worlds);
}
