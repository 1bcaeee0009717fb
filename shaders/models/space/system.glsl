// The solar system, as the rules and the picture both read it. The tables hold for each planet:
//   bodies  its centre, and its radius
//   orbits  the orbit's radius, the angle along it, radians per step, and the weight of its pull
//   spins   the angle about its axis, radians per step, the axis's tilt, and its type
//   moods   the neglect U, the number of visits, 1 while a ship is there, and the need

const float SUN_RADIUS = 4.0;

const uint OCEAN = 0u, GAS = 1u, DESERT = 2u, ROCK = 3u;

uint planet_count() { return census[0]; }
uint type_of(uint planet) { return uint(spins[planet].w); }
float need_of(uint planet) { return moods[planet].w; }
