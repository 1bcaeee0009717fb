vec3 ground(vec2 pixel) { return backdrop(pixel, look.background); }

// A creature has no heading, so it is a streak along its last move.
void paint(Agent creature) {
  vec2 tail = creature.position - look.streak * creature.last_move;
  float tail_opacity = mix(1.0, 0.0, smoothstep(0.0, 2.0 * look.size, distance(tail, creature.position)));
  draw_streak(tail, creature.position, look.size, look.colour[creature.species], vec2(tail_opacity, 1));
}
