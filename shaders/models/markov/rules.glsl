// A flock as a Markov chain. For each visible other at distance d >= 0.5 in direction u, with signs
// s drawn afresh (+1 is toward, or left) and r0 the personal space:
//   f    = s_coherence d + s_avoidance r0^3 / d^2   for its own kind
//   f    = s_interaction d                          for another
//   pull = f u + sidestep s_side |f| left(u)
//   x   <- x + k limit(speed / 2 (mean own pull + mean other pull), max_drift) + sqrt(k) jitter axis
// where k = time_step / 0.1 s.

void start(inout Agent creature) {
  creature.position = random_position();
  // The species divide the id order in the proportions of `amount`.
  uint total = 0u, so_far = 0u;
  for (uint s = 0u; s < SPECIES; ++s) total += uint(params.amount[s]);
  uint place = total == agent_count ? creature.row
                                    : uint((float(creature.row) + 0.5) / float(agent_count) * float(total));
  creature.species = 0u;
  for (uint s = 0u; s < SPECIES; ++s) {
    if (params.amount[s] > 0 && place >= so_far) creature.species = s;
    so_far += uint(params.amount[s]);
  }
}

float toss(float u, float chance) { return u < chance ? 1.0 : -1.0; }

vec2 pull(uint s, Neighbour other) {
  vec4 coins = random4_at(other.id);
  float d = max(other.distance, 0.5), r0 = params.personal_space;
  float f, left;
  if (other.species == s) {
    f = toss(coins.x, params.coherence[s]) * d - toss(coins.y, params.avoidance[s]) * r0 * r0 * r0 / (d * d);
    // The side comes from the row whose term is the larger.
    left = d < r0 ? params.avoidance_left[s] : params.coherence_left[s];
  } else {
    f = toss(coins.x, params.interaction[s][other.species]) * d;
    left = params.interaction_left[s];
  }
  vec2 u = other.distance > 0.0 ? other.offset / other.distance : unit(coins.zw - 0.5);
  return f * u + params.sidestep * toss(coins.z, left) * abs(f) * vec2(u.y, -u.x);
}

void move(inout Agent creature) {
  uint s = creature.species;
  vec3 own = vec3(0), others = vec3(0);  // z counts them
  for_each_neighbour(other, params.vision[s]) {
    vec3 term = vec3(pull(s, other), 1);
    if (other.species == s) own += term; else others += term;
  }
  vec2 means = own.xy / max(own.z, 1.0) + others.xy / max(others.z, 1.0);
  creature.last_move = limit(0.5 * params.speed[s] * means, params.max_drift);

  vec4 coins = random4();
  vec2 hop = toss(coins.x, 0.5) * (coins.y < 0.5 ? vec2(1, 0) : vec2(0, 1));
  float k = params.time_step / 0.1;
  creature.position += k * creature.last_move + sqrt(k) * params.jitter * hop;
  confine(creature.position);
}

float stat_population(Agent creature, uint species) { return float(creature.species == species); }
float stat_mean_drift(Agent creature) { return length(creature.last_move); }
