// With offsets o_j to the k neighbours, and n(z) the unit vector along z:
//   v <- n(v + (cohesion sum of o_j - separation sum of near o_j + alignment sum of v_j) / max(k, 1))
//   x <- x + v

void start(inout Agent bird) {
  bird.position = random_position();
  bird.velocity = direction(TAU * random());
}

void move(inout Agent bird) {
  vec2 sum = vec2(0);
  uint seen = 0u;
  for_each_neighbour(other, params.radius) {
    float pull = params.cohesion - (other.distance < params.separation_radius ? params.separation : 0.0);
    sum += pull * other.offset + params.alignment * other.velocity;
    ++seen;
  }
  bird.neighbours = seen * neighbour_weight;
  bird.velocity = unit(bird.velocity + sum / float(max(seen, 1u)));
  bird.position += bird.velocity;
  confine(bird.position, bird.velocity);
}

vec2 stat_polarisation(Agent bird) { return bird.velocity; }
float stat_mean_neighbours(Agent bird) { return float(bird.neighbours); }
