// Over the others at 0 < d < radius, in direction u:
//   x <- x + mean of strength sin(-2 pi d / radius) u
// The benchmark's pi is 3.141, and its published figures depend on that.

#include "lib/sine.glsl"

void start(inout Agent particle) { particle.position = random_position(); }

void move(inout Agent particle) {
  float turns_per_unit = -3.141 / PI / params.radius;
  vec3 sum = vec3(0);
  uint seen = 0u;
  for_each_neighbour(other, params.radius) {
    if (other.distance > 0.0) {
      sum += sin_turns(turns_per_unit * other.distance) / other.distance * other.offset;
      ++seen;
    }
  }
  vec3 drift = params.strength * sum / float(max(seen, 1u));
  particle.position += drift;
  particle.neighbours = seen * neighbour_weight;
  particle.drift = length(drift);
}

float stat_mean_neighbours(Agent particle) { return float(particle.neighbours); }
float stat_mean_drift(Agent particle) { return particle.drift; }
