// The passes of a kind for which the model declares none. See server/manifest/defaults.cpp.

#if $starts
void default_start(inout $Agent agent) {
#if $on_lattice
  move_to_empty_cell();
#elif $has_position
  agent.position = random_position();
#endif
#if $has_velocity
  agent.velocity = random_unit();
#endif
#if $has_heading
  agent.heading = TAU * (random() - 0.5);
#endif
#if $has_species
  agent.species = agent.id % SPECIES;
#endif
}
#endif

#if $paints
void default_paint($Agent agent) {
  float room = world_size.x * world_size.y / float(max($everybody, 1));
#if $on_lattice
  float size = 1.4 * look.agent_size;
#elif DIMENSIONS == 2
  float size = 0.8 * look.agent_size * sqrt(room);
#else
  float size = 0.4 * look.agent_size * pow(room * world_size.z, 1.0 / 3.0);
#endif
#if $has_velocity
  Point ahead = unit(agent.velocity);
#elif $has_heading
  Point ahead = direction(agent.heading);
#else
  Point ahead = Point(0);
#endif
#if $has_species
  vec3 colour = species_colour(agent.species);
#elif $kinds > 1
  vec3 colour = category_colour_($number.0 / $kinds.0);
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
