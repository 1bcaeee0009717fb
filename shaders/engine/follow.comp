#version 450
// Moves the camera from the world to the Target that the model's function returns:
//   centre += the target's,  distance *= its radius / the world's,  and the axes turn by its yaw

#define ARGUMENTS uint index;
#include "model.glsl"

buffer camera__moved { CAMERA_MEMBERS } moved;

void aim_at(Target target) {
  float scale = target.radius / (0.5 * length(world_size));
  vec2 turn = direction(target.yaw);
  mat3 yaw = mat3(turn.x, 0, -turn.y, 0, 1, 0, turn.y, 0, turn.x);
  moved.centre += target.centre;
  moved.distance *= scale;
  moved.units_per_pixel *= scale;
  moved.right = yaw * moved.right;
  moved.down = yaw * moved.down;
  moved.forward = yaw * moved.forward;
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
