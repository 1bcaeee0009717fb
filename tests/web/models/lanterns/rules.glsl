void start(inout Agent agent) {
  agent.position = vec3(20, 30, 25) + float(agent.id) * vec3(25, 15, 20);
}

void move(inout Agent agent) {
  agent.position.x += 1.0;
  confine(agent.position);
}
