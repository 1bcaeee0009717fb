vec3 ground(vec2 pixel) { return backdrop(pixel, look.background); }

// A creature has no heading, so its trail and its arrow lie along its last move.
void paint_trail(Agent creature, float width) {
  vec2 tail = creature.position - look.streak * creature.last_move;
  float tail_opacity = mix(1.0, 0.0, smoothstep(0.0, 2.0 * look.size, distance(tail, creature.position)));
  draw_streak(tail, creature.position, width, look.colour[creature.species], vec2(tail_opacity, 1));
}

void paint(Agent creature) { paint_trail(creature, look.size); }

void paint_shaped(Agent creature) {
  vec3 colour = look.colour[creature.species];
  vec2 at = creature.position;
  paint_trail(creature, 0.25 * look.size);
  if (look.shape == SHAPE_DOT) draw_streak(at, at, look.size, colour, vec2(1));
  if (look.shape == SHAPE_ARROW) draw_arrow(at, creature.last_move, 2.0 * look.size, colour);
  if (look.shape == SHAPE_RING) draw_ring(at, look.size, vec4(colour, 1));
}
