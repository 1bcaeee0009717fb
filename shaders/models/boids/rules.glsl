// Reynolds' boids. With n(z) the unit vector along z:
//   steer(z) = limit(max_speed n(z) - v, max_force)
//   v <- limit(v + separation steer(sum of (x - x_j) / d^2)
//                + alignment steer(sum of v_j) + cohesion steer(sum of (x_j - x)), max_speed)
//   x <- x + v

#include "trail.glsl"

void start(inout Agent boid) {
  boid.position = random_position();
  boid.velocity = params.max_speed * mix(0.5, 1.0, random()) * direction(TAU * random());
  for (uint age = 0u; age < TRAIL_SEGMENTS; ++age) store_trail_segment(boid, age, vec2(0));
}

vec2 steer(Agent boid, vec2 towards) {
  if (towards == vec2(0)) return vec2(0);
  return limit(params.max_speed * unit(towards) - boid.velocity, params.max_force);
}

vec2 pointer_force(Agent boid) {
  if (pointer.tool == TOOL_NONE) return vec2(0);
  vec2 offset = offset_between(boid.position, pointer.position);
  float fade = 1.0 / (1.0 + dot(offset, offset) / (params.pointer_reach * params.pointer_reach));
  return params.pointer_weight * fade * steer(boid, pointer.tool == TOOL_ATTRACT ? offset : -offset);
}

void extend_trail(inout Agent boid, vec2 displacement) {
  boid.travel += displacement;
  if ((step_number + 1u) % STEPS_PER_SEGMENT != 0u) return;
  store_trail_segment(boid, 0u, boid.travel);
  boid.travel = vec2(0);
}

void move(inout Agent boid) {
  vec2 away = vec2(0), along = vec2(0), towards = vec2(0);
  boid.neighbours = 0u;
  for_each_neighbour(other, max(params.perception, params.separation_radius)) {
    if (other.distance < params.separation_radius) {
      away -= other.offset / max(other.distance * other.distance, 1e-12);
    }
    if (other.distance < params.perception) {
      along += other.velocity;
      towards += other.offset;
      boid.neighbours += neighbour_weight;
    }
  }
  vec2 force = params.separation * steer(boid, away) + params.alignment * steer(boid, along) +
               params.cohesion * steer(boid, towards) + pointer_force(boid);
  vec2 turn = direction(params.noise * (2.0 * random() - 1.0));
  boid.velocity = mat2(turn, -turn.y, turn.x) * limit(boid.velocity + force, params.max_speed);

  vec2 before = boid.position;
  boid.position += boid.velocity;
  confine(boid.position, boid.velocity);
  extend_trail(boid, short_way(boid.position - before));
}

vec2 stat_polarisation(Agent boid) { return unit(boid.velocity); }
float stat_mean_speed(Agent boid) { return length(boid.velocity); }
float stat_mean_neighbours(Agent boid) { return float(boid.neighbours); }
