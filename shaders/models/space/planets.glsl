// Makes the planets, moves them, and keeps their moods. In each step:
//   U <- max(U - consolation, 0) if a ship is below visit_height, and otherwise U + 1
//   need = (U / patience)^need_exponent

#include "system.glsl"

struct Planet {
  uint type;
  float radius, orbit, weight;
};

const Planet CLASSIC[] = {
    {DESERT, 1.0, 8.57, 1.0}, {GAS, 1.5, 14.29, 1.5},   {OCEAN, 1.2, 22.86, 2.0}, {ROCK, 0.7, 28.57, 2.5},
    {GAS, 1.5, 34.29, 3.0},   {DESERT, 1.5, 40.0, 3.5}, {ROCK, 1.5, 48.57, 4.0}};

// Keeps the pull, and its square, well within a float.
const float GREATEST_NEED = 1e9;

void place_on_orbit(uint planet) {
  vec2 place = orbits[planet].x * direction(orbits[planet].y);
  bodies[planet].xyz = vec3(place.x, 0, -place.y);
}

void add_planet(uint planet, Planet made) {
  vec4 u = random4();
  orbits[planet] = vec4(made.orbit, TAU * u.x, mix(0.003, 0.009, u.y) / made.orbit, made.weight);
  spins[planet] = vec4(0, mix(0.002, 0.004, u.z), mix(-0.45, 0.45, u.w), made.type);
  bodies[planet].w = made.radius;
  place_on_orbit(planet);
}

// Orbits are at least 0.84 x 38 / 7 = 4.56 apart and no two giants are neighbours, so there is always
// room for a ship between two bodies.
Planet generated(uint planet, uint count, uint type) {
  vec4 u = random4();
  float along = (float(planet) + 0.16 * (u.x - 0.5)) / float(max(count, 2u) - 1u);
  float radius = type == GAS ? mix(2.1, 2.5, u.y) : mix(1.2, 1.8, u.y);
  return Planet(type, radius, 11.0 + 38.0 * along, 1.0 + 3.0 * max(along, 0.0));
}

// Types are dealt from a shuffled hand of all four, so that any four planets in a row have each.
void make_system() {
  uint fewest = uint(min(params.fewest_planets, params.most_planets));
  uint count = fewest + uint(random() * float(uint(params.most_planets) - fewest + 1u));
  if (params.system == SYSTEM_CLASSIC) count = min(count, uint(CLASSIC.length()));
  census[0] = count;

  vec4 draws = random4();
  for (uint planet = 0u; planet < count; ++planet) {
    uint card = planet % 4u, type = 0u;
    for (uint i = 0u; i < 4u; ++i) type += uint(draws[i] < draws[card] || (draws[i] == draws[card] && i < card));
    if (params.system == SYSTEM_CLASSIC) add_planet(planet, CLASSIC[planet]);
    else add_planet(planet, generated(planet, count, type));
  }
}

void revolve(uint planet) {
  if (planet >= planet_count()) return;
  orbits[planet].y = wrap_angle(orbits[planet].y + params.orbit_speed * orbits[planet].z);
  spins[planet].x = wrap_angle(spins[planet].x + spins[planet].y);
  place_on_orbit(planet);
}

// A visit lasts for as long as any ship is there.
void brood(uint planet) {
  if (planet >= planet_count()) return;
  bool visited = callers[planet] != 0u;
  callers[planet] = 0u;
  vec4 mood = moods[planet];
  float neglect = visited ? max(mood.x - params.consolation, 0.0) : mood.x + 1.0;
  float need = neglect > 0.0 ? pow(neglect / params.patience, params.need_exponent) : 0.0;
  moods[planet] = vec4(neglect, mood.y + float(visited && mood.z == 0.0), visited, min(need, GREATEST_NEED));
}

float stat_planets() { return float(planet_count()); }
float stat_need(uint planet) { return need_of(planet); }
float stat_visits(uint planet) { return moods[planet].y; }
