vec3 ground(vec2 pixel) {
  vec2 point = world_at(pixel);
  float wall = walls_at(texel_under(point, walls_size()));
  return world_coverage(point) * mix(look.background, vec3(1), wall);
}

void paint(Agent agent) {
  vec3 colour = vec3(equal(uvec3(agent.species), uvec3(0, 1, 2)));
  draw_streak(agent.position, agent.position + vec2(0.001), 2.0 * look.size, colour, vec2(1));
}
