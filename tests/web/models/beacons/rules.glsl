void start(inout Agent agent) {
  agent.species = agent.id % 3u;
  agent.position = vec2(40, 25) + float(agent.id % 3u) * vec2(40, 20);
}

void move(inout Agent agent) {
  agent.position.x += params.speed;
  if (pointer.tool == TOOL_CALL_RED && agent.species == 0u) agent.position = pointer.position;
  if (pointer.tool == TOOL_CALL_BLUE && agent.species == 2u) agent.position = pointer.position;
  agent.position = mod(agent.position, world_size);
}

float stat_mean_x(Agent agent) { return agent.position.x; }
