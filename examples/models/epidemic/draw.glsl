vec3 colour_of(Agent agent) {
  return agent.state == 0u ? look.susceptible_colour : agent.state == 1u ? look.infected_colour : look.recovered_colour;
}

float spacing() { return world_size.x / sqrt(float(agent_count)); }

vec3 ground(vec2 pixel) { return backdrop(pixel, vec3(0.05, 0.06, 0.10)); }

// A contact that carried the infection has the colour of the agent who caught it.
void paint_contact(Contact link) {
  vec2 from = link.source.position, to = link.target.position;
  bool forward = link.target.infector == int(link.source.id);
  if (forward || link.source.infector == int(link.target.id)) {
    vec3 colour = forward ? colour_of(link.target) : colour_of(link.source);
    draw_link(from, to, 0.12 * spacing(), colour, 0.9 * link_opacity(from, to, agent_count / 2u));
  } else {
    draw_link(from, to, 0.0, look.susceptible_colour, 0.4 * link_opacity(from, to, contact_count));
  }
}

void paint(Agent agent) {
  float radius = agent.state == 1u ? 0.32 : agent.state == 0u ? 0.16 : 0.2;
  draw_streak(agent.position, agent.position, 2.0 * radius * spacing(), colour_of(agent), vec2(1));
}
