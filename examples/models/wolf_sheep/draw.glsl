// How far the grass around a point has grown, under a small bell curve, so that the cells do not show.
float grass_near(vec2 position) {
  vec2 sum = vec2(0);
  for (int i = 0; i < 9; ++i) {
    ivec2 cell = ivec2(floor(position)) + ivec2(i % 3, i / 3) - 1;
    vec2 near = max(1.0 - abs(vec2(cell) + 0.5 - position) / 1.5, 0.0);
    int wait = int(ripe_at(confine_texel(cell, ripe_size()), 0u) - step_number);
    float bare = clamp(float(wait) / float(params.regrowth), 0.0, 1.0);
    sum += near.x * near.y * vec2(1.0 - sqrt(bare), 1);
  }
  return sum.x / sum.y;
}

vec3 ground(vec2 pixel) {
  float grown = smoothstep(0.0, 1.0, grass_near(world_at(pixel)));
  return backdrop(pixel, mix(vec3(0.20, 0.16, 0.12), vec3(0.16, 0.42, 0.24), grown));
}

// Each keeps to a spot of its own in a cell, so that those that share one can be seen.
vec2 spot(vec2 position, uint id) { return position + 0.6 * (unit_interval(pcg4d(uvec4(id, 1, 2, 3))).xy - 0.5); }

void paint(Sheep sheep) { draw_ball(spot(sheep.position, sheep.id), 0.36, vec3(1.0, 0.98, 0.92)); }
void paint(Wolf wolf) { draw_ball(spot(wolf.position, ~wolf.id), 0.55, vec3(1.0, 0.33, 0.22)); }
