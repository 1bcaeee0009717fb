vec3 ground(vec2 pixel) { return backdrop(pixel, look.background); }

void paint(Agent particle) {
  vec2 heading = direction(particle.heading);
  draw_arrow(particle.position, heading, look.size, heading_colour(heading));
}
