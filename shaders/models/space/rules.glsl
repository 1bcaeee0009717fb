// The ships. With n(v) the unit vector along v, j the nearest ships, and h the height above a body:
//   x <- x + speed d
//   d <- n(inertia d + (1 - inertia) n(s)), where s is the sum of
//     cohesion          (mean of x_j - x)
//     alignment         sum of d_j
//     separation        sum of (x - x_k) / |x - x_k|^2 over all ships k within separation_radius
//     home              (home_radius n(x) - x)
//     planet_pull       sum of weight need n(p - x) / h over the planets p
//     planet_avoidance  sum of (x - p) / h^3
//     sun_avoidance     x / h^2

#include "planets.glsl"

// No ship gets nearer to a surface, so the terms that divide by a height stay finite.
const float LEAST_HEIGHT = 0.05;

// Gives the height above the body, after lifting the position out of it.
float keep_above(inout vec3 position, vec4 body) {
  vec3 offset = position - body.xyz;
  float height = length(offset) - body.w;
  if (height < LEAST_HEIGHT) {
    position = body.xyz + (body.w + LEAST_HEIGHT) * (unit(offset) == vec3(0) ? vec3(0, 1, 0) : unit(offset));
  }
  return height;
}

vec3 random_direction() {
  vec2 u = random4().xy;
  float y = 2.0 * u.x - 1.0;
  return vec3(sqrt(1.0 - y * y) * direction(TAU * u.y), y).xzy;
}

// Evenly through the shell between the sun's corona and start_radius.
void start(inout Agent ship) {
  float inner = SUN_RADIUS + 2.0;
  float cubed = mix(pow(inner, 3.0), pow(params.start_radius, 3.0), random());
  ship.position = pow(cubed, 1.0 / 3.0) * random_direction();
  ship.heading = random_direction();
  ship.up = vec3(0, 1, 0);
  for (uint planet = 0u; planet < planet_count(); ++planet) keep_above(ship.position, bodies[planet]);
}

void fly(inout Agent ship) {
  ship.position += params.speed * ship.heading;
  keep_above(ship.position, vec4(0, 0, 0, SUN_RADIUS));
  for (uint planet = 0u; planet < planet_count(); ++planet) {
    if (keep_above(ship.position, bodies[planet]) < params.visit_height) atomicOr(callers[planet], 1u);
  }
}

void keep_apart(inout Agent ship) {
  vec3 push = vec3(0);
  for_each_neighbour(other, params.separation_radius) {
    push -= other.offset / max(other.distance * other.distance, 1e-12);
  }
  ship.push = float(neighbour_weight) * push;
}

vec3 flocking(Agent ship) {
  vec3 offsets = vec3(0), headings = vec3(0);
  float count = 0.0;
  for_each_nearest(other, params.max_distance > 0.0 ? params.max_distance : ANY_DISTANCE) {
    offsets += other.offset;
    headings += other.heading;
    ++count;
  }
  return params.cohesion * offsets / max(count, 1.0) + params.alignment * headings +
         params.separation * ship.push;
}

vec3 sun_steering(vec3 position) {
  float height = max(length(position) - SUN_RADIUS, LEAST_HEIGHT);
  return params.home * (params.home_radius * unit(position) - position) +
         params.sun_avoidance * position / (height * height);
}

void planet_steering(vec3 position, out vec3 pull, out vec3 avoidance) {
  pull = avoidance = vec3(0);
  for (uint planet = 0u; planet < planet_count(); ++planet) {
    vec4 body = bodies[planet];
    vec3 away = position - body.xyz;
    float height = max(length(away) - body.w, LEAST_HEIGHT);
    pull -= params.planet_pull * orbits[planet].w * need_of(planet) * unit(away) / height;
    avoidance += params.planet_avoidance * away / (height * height * height);
  }
}

// For the picture: the ship leans into its turn, and its engines burn hotter the more it is pulled.
void show_effort(inout Agent ship, vec3 turn, vec3 pull, vec3 rest) {
  vec3 wanted = vec3(0, 1, 0) + 70.0 * turn;
  vec3 up = mix(ship.up, unit(wanted), 0.05);
  ship.up = unit(up - dot(up, ship.heading) * ship.heading);
  ship.zeal = mix(ship.zeal, length(pull) / (length(pull) + length(rest) + 1e-9), 0.05);
}

void steer(inout Agent ship) {
  vec3 pull, avoidance;
  planet_steering(ship.position, pull, avoidance);
  vec3 rest = flocking(ship) + sun_steering(ship.position) + avoidance;
  vec3 before = ship.heading, heading = unit(mix(unit(pull + rest), before, params.inertia));
  if (heading != vec3(0)) ship.heading = heading;
  show_effort(ship, ship.heading - before, pull, rest);
}

float stat_mean_distance(Agent ship) { return length(ship.position); }
vec3 stat_polarisation(Agent ship) { return unit(ship.heading); }
