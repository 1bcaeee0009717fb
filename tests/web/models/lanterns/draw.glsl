vec3 ground(vec2 pixel) { return vec3(0.1); }

void paint(Agent agent) {
  vec3 colour = vec3(equal(uvec3(agent.id), uvec3(0, 1, 2)));
  draw_streak(agent.position, agent.position + vec3(0.001), 8.0, colour, vec2(1));
}

Target target_lantern(Agent agent) { return Target(agent.position, 20.0, 0.0); }
