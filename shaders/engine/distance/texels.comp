#version 450
// The stages of the distance primitive that visit every texel, before the march and after it.
//
//   SURVEY_  map = a wall if IS_WALL_(texel), or else a goal if FUNCTION(texel), or else floor
//   BEGIN_   if the map or the world has changed: the goals are at 0, and are the front
//   COPY_    grid = the distances
//
// They run even when nothing has changed, so an invocation takes a strip of texels and spreads its overhead.

#include "model.glsl"
#include "engine/distance/state.glsl"

layout(local_size_x = 64) in;

void main() {
  ivec2 size = grid_size(distance_bits);
  ivec3 texel = ivec3(gl_GlobalInvocationID.x, gl_WorkGroupID.y * ROWS_, 0);
  int end = texel.x < size.x ? min(texel.y + ROWS_, size.y) : 0;
  bool leader = texel == ivec3(0);

#if defined(SURVEY_)
  bool changed = leader && (solved_spacing_ != texel_spacing_() || solved_wraps_ != uint(world_wraps()));
  for (; texel.y < end; ++texel.y) {
    random_stream = uint(texel.y * size.x + texel.x);
    random_draws = 0u;
    uint kind = FUNCTION(texel.xy) ? GOAL_TEXEL_ : FLOOR_TEXEL_;
#ifdef IS_WALL_
    if (IS_WALL_(texel.xy)) kind = WALL_TEXEL_;
#endif
    if (kind == imageLoad(distance_map, texel).x) continue;
    imageStore(distance_map, texel, uvec4(kind));
    changed = true;
  }
  if (changed) atomicOr(map_changed_, 1u);

#elif defined(BEGIN_)
  if (map_changed_ == 0u) return;
  for (; texel.y < end; ++texel.y) {
    uint kind = imageLoad(distance_map, texel).x;
    imageStore(distance_bits, texel, uvec4(kind == GOAL_TEXEL_ ? 0u : kind == WALL_TEXEL_ ? BLOCKED_ : UNREACHED_));
    if (kind == GOAL_TEXEL_) put_in_front_(1u - saved_round_.side, atomicAdd(saved_gathered_, 1u), texel.xy);
  }
  if (leader) saved_nearest_ = 0u;

#elif defined(COPY_)
  for (; texel.y < end; ++texel.y) {
    uint bits = imageLoad(distance_bits, texel).x;
    imageStore(GRID, texel.xy, vec4(bits < UNREACHED_ ? uintBitsToFloat(bits) : NO_WAY));
  }
  if (!leader) return;
  if (!march_is_over_()) report_fault_(UNFINISHED_MARCH_);
  solved_spacing_ = texel_spacing_();
  solved_wraps_ = uint(world_wraps());
  map_changed_ = 0u;
#endif
}
