vec3 ground(vec2 pixel) { return backdrop(pixel, look.background); }

void paint(Agent bird) {
  draw_arrow(bird.position, bird.velocity, look.size, heading_colour(bird.velocity));
}
