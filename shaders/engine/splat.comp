#version 450
// Calls the model's `void FUNCTION(Agent)` for a run of agents, or the like for links, to draw their
// shapes. With DOTS_, it draws a dot for each agent that the model has drawn no shape for.

#define ARGUMENTS uint first_slot; uint tinted;
#ifdef DOTS_
#include "prelude.glsl"
#include "lib/shapes.glsl"
#else
#include "model.glsl"
#endif
#include "engine/tints.glsl"

layout(local_size_x = AGENT_GROUP_SIZE) in;

#ifdef DOTS_
// It follows the spacing of the agents, but a few of them do not fill the world.
float dot_radius_() {
  float room = world_size.x * world_size.y / float(max(EVERYBODY_, 2000u));
#if ON_LATTICE_
  return 0.42;
#elif DIMENSIONS == 2
  return 0.24 * sqrt(room);
#else
  return 0.12 * pow(room * world_size.z, 1.0 / 3.0);
#endif
}
#endif

void main() {
  uint item = OPAQUE(arguments.first_slot) + invocation_index();
  if (item >= ITEM_COUNT_) return;
  LOAD_ITEM_
  drawn_slot = item;
#if !OVER_AGENTS_
  FUNCTION(ITEM_);
#elif defined(DOTS_)
  if (take_tint_(item) < HAS_SHAPE_) draw_ball(agent.position, dot_radius_(), tint_);
#else
  random_stream = agent.id;
  uint tint_entry_ = take_tint_(item);
  FUNCTION(ITEM_);
  if (tinted_ && drew_a_shape_) STORE(tints_, item, tint_entry_ | HAS_SHAPE_);
#endif
}
