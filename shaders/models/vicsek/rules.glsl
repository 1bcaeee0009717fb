// x       <- x + speed (cos heading, sin heading)
// heading <- angle of (sum of unit headings of self and neighbours) + U(-noise / 2, noise / 2)
// As in the paper, the move uses the old heading. The new one would lower the order near the
// transition by a fifth.

void start(inout Agent particle) {
  particle.position = random_position();
  particle.heading = TAU * (random() - 0.5);
}

void move(inout Agent particle) {
  vec2 sum = direction(particle.heading);
  for_each_neighbour(other, params.radius) sum += float(neighbour_weight) * direction(other.heading);
  particle.position += params.speed * direction(particle.heading);
  particle.heading = angle_of(sum) + params.noise * (random() - 0.5);
  confine(particle.position, particle.heading);
}

vec2 stat_order(Agent particle) { return direction(particle.heading); }
