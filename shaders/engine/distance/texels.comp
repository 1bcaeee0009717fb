#version 450
// The stages of the distance primitive that visit every texel. STAGE names the one to run. The model's rules are
//   bool FUNCTION(ivec2 texel)   whether it is a goal
//   bool IS_WALL(ivec2 texel)    whether it is a wall, which no goal can be

#include "model.glsl"
#include "engine/distance/state.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

void survey_map_(ivec3 texel) {
  uint kind = FUNCTION(texel.xy) ? GOAL_TEXEL_ : FLOOR_TEXEL_;
#ifdef IS_WALL
  if (IS_WALL(texel.xy)) kind = WALL_TEXEL_;
#endif
  bool same_world = texel != ivec3(0) || (solved_spacing_ == texel_spacing_() && solved_wraps_ == uint(world_wraps()));
  if (same_world && kind == imageLoad(distance_map, texel).x) return;
  imageStore(distance_map, texel, uvec4(kind));
  atomicOr(map_changed_, 1u);
}

void begin_march_(ivec3 texel) {
  if (map_changed_ == 0u) return;
  uint kind = imageLoad(distance_map, texel).x;
  imageStore(distance_bits, texel, uvec4(kind == GOAL_TEXEL_ ? 0u : kind == WALL_TEXEL_ ? BLOCKED_ : UNREACHED_));
  if (kind == GOAL_TEXEL_) put_in_front_(1u - saved_round_.side, atomicAdd(saved_gathered_, 1u), texel.xy);
}

void copy_distances_(ivec3 texel) {
  uint bits = imageLoad(distance_bits, texel).x;
  imageStore(GRID, texel.xy, vec4(bits < UNREACHED_ ? uintBitsToFloat(bits) : NO_WAY));
  if (texel != ivec3(0)) return;
  if (!march_is_over_()) report_fault_(UNFINISHED_MARCH_);
  solved_spacing_ = texel_spacing_();
  solved_wraps_ = uint(world_wraps());
  map_changed_ = 0u;
  // That of the next march's goals.
  saved_nearest_ = 0u;
}

void main() {
  ivec2 texel = ivec2(gl_GlobalInvocationID.xy), size = grid_size(distance_bits);
  if (any(greaterThanEqual(texel, size))) return;
  random_stream = uint(texel.y * size.x + texel.x);
  STAGE(ivec3(texel, 0));
}
