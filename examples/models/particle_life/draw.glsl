const vec3 COLOURS[SPECIES] = {
  vec3(1.0, 0.33, 0.45), vec3(1.0, 0.7, 0.25), vec3(0.65, 0.95, 0.35),
  vec3(0.2, 0.9, 0.8), vec3(0.3, 0.55, 1.0), vec3(0.75, 0.45, 1.0)};

vec3 ground(vec2 pixel) { return backdrop(pixel, look.background); }

void paint(Agent particle) {
  vec2 tail = particle.position - limit(4.0 * particle.velocity, 3.0);
  draw_streak(tail, particle.position, 2.0 * look.size, COLOURS[particle.species], vec2(0.3, 0.9));
}

vec3 shine(vec3 colour) { return to_light(colour); }

vec3 glow(vec2 pixel) {
  return canvas_at(pixel) + tone_map(halo_at(pixel / vec2(camera.size)), 2.0);
}
