#version 450
// Moves the camera from the world to the Target that the model's function returns:
//   centre += the target's,  distance *= its radius / the world's,  and the axes turn by its yaw

#define ARGUMENTS uint index;
#include "model.glsl"

buffer moved_block { CAMERA_MEMBERS } camera__moved;

void aim_at(Target target) {
  float scale = target.radius / (0.5 * length(world_size));
  vec2 turn = direction(target.yaw);
  mat3 yaw = mat3(turn.x, 0, -turn.y, 0, 1, 0, turn.y, 0, turn.x);
  camera__moved.centre += target.centre;
  camera__moved.distance *= scale;
  camera__moved.units_per_pixel *= scale;
  camera__moved.right = yaw * camera__moved.right;
  camera__moved.down = yaw * camera__moved.down;
  camera__moved.forward = yaw * camera__moved.forward;
}

#if defined(AN_AGENT)
layout(local_size_x = AGENT_GROUP_SIZE) in;

void main() {
  if (invocation_index() >= agent_count) return;
  Agent agent = load_agent(invocation_index());
  if (agent.row == OPAQUE(arguments.index)) aim_at(FUNCTION(agent));
}
#else
layout(local_size_x = 1) in;

#if defined(ONE_OF_MANY)
void main() { aim_at(FUNCTION(OPAQUE(arguments.index))); }
#else
void main() { aim_at(FUNCTION()); }
#endif
#endif
