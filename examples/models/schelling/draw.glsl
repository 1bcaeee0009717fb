vec3 ground(vec2 pixel) { return backdrop(pixel, vec3(0.07, 0.08, 0.12)); }

// A round tile that nearly fills its cell.
void paint(Agent agent) {
  vec3 colour = agent.group == 0u ? look.first_colour : look.second_colour;
  draw_streak(agent.position, agent.position, 0.94, colour, vec2(1));
}
