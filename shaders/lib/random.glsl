// Random numbers without generator state: each is a hash of (key, stream, draw). The key stands for
// the seed, the step and the pass, and the stream is the agent's id or the texel.

// PCG4D, by Mark Jarzynski and Marc Olano (2020).
uvec4 pcg4d(uvec4 v) {
  v = v * 1664525u + 1013904223u;
  v.x += v.y * v.w; v.y += v.z * v.x; v.z += v.x * v.y; v.w += v.y * v.z;
  v ^= v >> 16;
  v.x += v.y * v.w; v.y += v.z * v.x; v.z += v.x * v.y; v.w += v.y * v.z;
  return v;
}

// Four numbers in [0, 1) from the top 24 bits of each word.
vec4 unit_interval(uvec4 bits) { return vec4(ivec4(bits >> 8)) / 16777216.0; }

uint random_stream = 0u;
uint random_draws = 0u;

// Four numbers in [0, 1) for a draw index below 2^31 of the caller's choosing.
vec4 random4_at(uint draw) { return unit_interval(pcg4d(uvec4(random_key, random_stream, draw))); }

// Four fresh numbers in [0, 1) from each call.
vec4 random4() { return random4_at(0x80000000u + random_draws++); }

float random() { return random4().x; }

// Four numbers from the standard normal distribution, by the Box-Muller transform.
vec4 random_normal4() {
  vec4 draws = random4();
  vec2 radii = sqrt(max(-2.0 * log(1.0 - draws.xy), 0.0)), angles = TAU * draws.zw;
  return radii.xyxy * vec4(cos(angles), sin(angles));
}

// A permutation of the numbers below 2^31 for each key, and its inverse. The multipliers are from
// Chris Wellons's hash prospector.
const uint LOW_31_ = 0x7fffffffu;
uint permute_(uint x, uint key) {
  x = (x ^ key) * 0x7feb352du & LOW_31_;
  return (x ^ x >> 16) * 0x846ca68bu & LOW_31_;
}
uint unpermute_(uint x, uint key) {
  x = x * 0x43021123u & LOW_31_;
  return ((x ^ x >> 16) * 0x1d69e2a5u ^ key) & LOW_31_;
}

uint ticket_of_(uint id, uvec2 keys) { return permute_(permute_(id, keys.x), keys.y) + 1u; }
uint ticket_holder_(uint ticket, uvec2 keys) { return unpermute_(unpermute_(ticket - 1u, keys.y), keys.x); }

// A number above 0 that no other id gets. Their order is drawn afresh for each seed, step and pass, so
// letting the greatest win is fair, which letting the greatest id win is not.
uint random_ticket(uint id) { return ticket_of_(id, pcg4d(uvec4(~random_key, ~0u, ~0u)).xy); }

// After so many, one number in 2^24 has never been moved.
const uint SHUFFLE_ROUNDS_ = 24u;

// A random permutation of the numbers below `count`: the swap-or-not shuffle of Viet Tung Hoang, Ben Morris
// and Phillip Rogaway (2012).
uint shuffled_(uint place, uint count, uint rounds) {
  for (uint i = 0u; i < rounds; ++i) {
    uint sum = pcg4d(uvec4(~random_key, i, ~0u)).x % count;
    uint partner = sum >= place ? sum - place : sum + count - place;
    if (pcg4d(uvec4(~random_key, i, max(place, partner))).x >> 31 == 1u) place = partner;
  }
  return place;
}
