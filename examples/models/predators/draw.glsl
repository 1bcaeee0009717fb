// The grass around a point, under a small bell curve, so that the cells do not show.
float grass_near(vec2 position) {
  vec2 at = position / world_size * vec2(grass_size()), sum = vec2(0);
  for (int i = 0; i < 9; ++i) {
    ivec2 cell = ivec2(floor(at)) + ivec2(i % 3, i / 3) - 1;
    vec2 near = max(1.0 - abs(vec2(cell) + 0.5 - at) / 1.5, 0.0);
    sum += near.x * near.y * vec2(grass_at(confine_texel(cell, grass_size())), 1);
  }
  return sum.x / sum.y;
}

vec3 ground(vec2 pixel) {
  float grown = grass_near(world_at(pixel));
  vec3 colour = mix(vec3(0.46, 0.37, 0.20), vec3(0.22, 0.32, 0.17), smoothstep(0.2, 0.7, grown));
  return backdrop(pixel, mix(colour, vec3(0.05, 0.20, 0.17), smoothstep(0.6, 1.05, grown)));
}

void paint(Agent animal) {
  if (animal.species == 0u) draw_ball(animal.position, 0.3 * look.size, vec3(1.0, 0.98, 0.9));
  else draw_arrow(animal.position, direction(animal.heading), 1.5 * look.size, vec3(1.0, 0.36, 0.28));
}
