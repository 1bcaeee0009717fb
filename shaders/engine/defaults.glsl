// The passes of a model that declares none of its own. See server/manifest/defaults.cpp.

#ifdef DEFAULT_START_
void default_start(inout Agent agent) {
#ifdef HAS_POSITION_
  agent.position = random_position();
#endif
#ifdef HAS_VELOCITY_
  agent.velocity = random_unit();
#endif
#ifdef HAS_HEADING_
  agent.heading = TAU * (random() - 0.5);
#endif
#ifdef HAS_SPECIES_
  agent.species = agent.id % SPECIES;
#endif
}
#endif

#ifdef DEFAULT_GROUND_
vec3 default_ground(vec2 pixel) { return backdrop(pixel, look.background); }
#endif

#ifdef DEFAULT_PAINT_
void default_paint(Agent agent) {
  float room = world_size.x * world_size.y / float(params.agents);
#if DIMENSIONS == 2
  float size = 0.8 * look.agent_size * sqrt(room);
#else
  float size = 0.4 * look.agent_size * pow(room * world_size.z, 1.0 / 3.0);
#endif

#if defined(HAS_VELOCITY_)
  Point ahead = unit(agent.velocity);
#elif defined(HAS_HEADING_)
  Point ahead = direction(agent.heading);
#else
  Point ahead = Point(0);
#endif

#ifdef HAS_SPECIES_
  vec3 colour = species_colour(agent.species);
#else
  vec3 colour = ahead == Point(0) ? species_colour(0u) : heading_colour(ahead.xy);
#endif

  if (ahead == Point(0)) {
    draw_ball(agent.position, 0.3 * size, colour);
  } else {
#if DIMENSIONS == 2
    draw_arrow(agent.position, ahead, size, colour);
#else
    draw_streak(agent.position - size * ahead, agent.position, 0.35 * size, colour, vec2(0.2, 1));
#endif
  }
}
#endif
