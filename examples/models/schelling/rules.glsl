// An agent is content with enough neighbours of its own group. If it is not, it moves to an empty cell.

bool content(Agent agent) {
  int alike = 0;
  for_each_agent_around(other, agent.position, params.radius) alike += int(other.group == agent.group);
  return alike >= params.needs;
}

void start(inout Agent agent) { agent.group = agent.id % 2u; }

void move(inout Agent agent) {
  if (!content(agent)) move_to_empty_cell();
}

float stat_happy(Agent agent) { return float(content(agent)); }
