vec3 ground(vec2 pixel) { return backdrop(pixel, look.background); }

// Coloured by how crowded it is against an even spread, and dimmer towards the back of the cube.
void paint(Agent particle) {
  float even = 4.19 * pow(params.radius / params.width, 3.0) * float(agent_count);
  float crowd = clamp(float(particle.neighbours) / (2.6 * even), 0.0, 1.0);
  vec3 colour = crowd < 0.5 ? mix(vec3(0.3, 0.35, 1.0), vec3(0.2, 0.85, 0.9), 2.0 * crowd)
                            : mix(vec3(0.2, 0.85, 0.9), vec3(1.0, 0.8, 0.35), 2.0 * crowd - 1.0);
  float behind = smoothstep(-0.7, 0.7, dot(particle.position, camera.forward) / params.width);
  draw_ball(particle.position, 0.5 * look.size, mix(colour, look.background, 0.8 * behind));
}
