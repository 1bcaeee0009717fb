// Noise in three dimensions. Features are about one unit across, and each seed gives another field.
// It is for bake passes: too slow to run for every pixel of every picture.

uint scrambled(uint bits) {
  bits = (bits ^ bits >> 16) * 0x7feb352du;
  return (bits ^ bits >> 15) * 0x846ca68bu;
}

// Three numbers in [0, 1) for a point of the integer lattice.
vec3 lattice_random(ivec3 point, uint seed) {
  uvec3 spread = uvec3(point) * uvec3(0x8da6b343u, 0xd8163841u, 0xcb1ab31fu);
  uint bits = scrambled(spread.x + spread.y + spread.z + seed);
  return vec3(ivec3(uvec3(bits) >> uvec3(22, 12, 2) & 1023u)) / 1024.0;
}

// Ken Perlin's gradient noise, from about -1 to 1.
float perlin(vec3 p, uint seed) {
  ivec3 cell = ivec3(floor(p));
  vec3 f = p - floor(p), fade = f * f * f * (f * (6.0 * f - 15.0) + 10.0);
  float sum = 0.0;
  for (int i = 0; i < 8; ++i) {
    ivec3 corner = ivec3(i, i >> 1, i >> 2) & 1;
    vec3 weight = mix(1.0 - fade, fade, bvec3(corner));
    sum += weight.x * weight.y * weight.z * dot(lattice_random(cell + corner, seed) - 0.5, f - vec3(corner));
  }
  return 3.2 * sum;
}

// Fractional Brownian motion: the sum of gain^i perlin(2^i p), each octave turned to hide the lattice.
// x is that, and y the same of 0.25 - |perlin|, which has sharp ridges.
vec2 fbm_and_ridges(vec3 p, int octaves, float gain, uint seed) {
  const mat3 TURN = mat3(0.0, 0.8, 0.6, -0.8, 0.36, -0.48, -0.6, -0.48, 0.64);
  vec2 sum = vec2(0);
  float amplitude = 0.5;
  for (int i = 0; i < octaves; ++i, amplitude *= gain, p = 2.03 * TURN * p + 0.37) {
    float value = perlin(p, seed + uint(i));
    sum += amplitude * vec2(value, 0.25 - abs(value));
  }
  return sum;
}

float fbm(vec3 p, int octaves, float gain, uint seed) { return fbm_and_ridges(p, octaves, gain, seed).x; }

// Three independent fields, to warp the input of another with.
vec3 perlin3(vec3 p, uint seed) {
  return vec3(perlin(p, seed), perlin(p + 0.31, seed + 101u), perlin(p + 0.67, seed + 202u));
}

// Steven Worley's cellular noise: each lattice cell holds one point.
struct Worley {
  vec3 point;     // the nearest
  float nearest;  // the distance to it
  float second;   // the distance to the next
};

Worley worley(vec3 p, uint seed) {
  Worley found = Worley(p, 9.0, 9.0);
  for (int i = 0; i < 27; ++i) {
    ivec3 cell = ivec3(floor(p)) + ivec3(i % 3, i / 3 % 3, i / 9) - 1;
    vec3 point = vec3(cell) + lattice_random(cell, seed);
    float away = distance(p, point);
    found.second = min(found.second, max(away, found.nearest));
    if (away < found.nearest) found = Worley(point, away, found.second);
  }
  return found;
}
