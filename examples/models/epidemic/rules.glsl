// In a step, each infected agent infects each susceptible contact with one chance, and then recovers
// with another.

const uint SUSCEPTIBLE = 0u, INFECTED = 1u, RECOVERED = 2u;

// Agents stand in the rows of the graph "grid", a little astray, with agent 0 in the middle.
void start(inout Agent agent) {
  uint columns = uint(sqrt(float(agent_count)));
  if (columns * columns < agent_count) ++columns;
  uint place = (agent.row + columns / 2u * (columns + 1u)) % agent_count;
  vec2 cell = vec2(place % columns, place / columns) + 0.5 + 0.7 * (random4().xy - 0.5);
  agent.position = world_size * cell / float(columns);
  agent.state = agent.id == 0u ? INFECTED : SUSCEPTIBLE;
  agent.infector = -1;
}

void step(inout Agent agent) {
  if (agent.state == SUSCEPTIBLE) {
    float exposures = 0.0;
    for_each_contact(link, agent) {
      if (link.other.state != INFECTED || random() >= params.transmission) continue;
      agent.state = INFECTED;
      // If several pass it on at once, each is as likely to be the one on record.
      if (random() * ++exposures < 1.0) agent.infector = int(link.other.id);
    }
  } else if (agent.state == INFECTED && random() < params.recovery) {
    agent.state = RECOVERED;
  }
}

float stat_susceptible(Agent agent) { return float(agent.state == SUSCEPTIBLE); }
float stat_infected(Agent agent) { return float(agent.state == INFECTED); }
float stat_recovered(Agent agent) { return float(agent.state == RECOVERED); }
