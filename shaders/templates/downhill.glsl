// What a grid gains when a `distance` pass fills it.
#ifdef WITH_MODEL_

float beside_in_$image_(ivec2 texel) { return imageLoad($image, confine_texel(texel, $grid_size())).x; }

// The unit vector along which the distance falls, or zero on a goal and where there is no way. On each axis it
// leans only towards a texel that is nearer, so it never leads into a wall.
vec2 $grid_downhill(Point position) {
  ivec2 texel = texel_under(position, $grid_size());
  float here = imageLoad($image, texel).x;
  vec2 before = vec2(beside_in_$image_(texel - ivec2(1, 0)), beside_in_$image_(texel - ivec2(0, 1)));
  vec2 after = vec2(beside_in_$image_(texel + ivec2(1, 0)), beside_in_$image_(texel + ivec2(0, 1)));
  vec2 slope = max(here - min(before, after), 0.0) * vec2($grid_size()) / world_size.xy;
  return here == NO_WAY ? vec2(0) : unit(mix(slope, -slope, lessThan(before, after)));
}
#endif
