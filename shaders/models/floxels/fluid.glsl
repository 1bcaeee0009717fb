// Each team drifts on a potential of its own, with laplacian(phi) = S and v = mobility grad(phi):
//   S = - attraction       in each block that holds a teammate
//       + personal_space   in each teammate's cell
//       - H or + F         in each enemy's cell, for prey and for hunters
//       + alarm            instead, if that enemy has just been converted
// Fluid also flows in through the walls, at q = inflow + steering s, with s from -1 to 1.

// Charges add up in fixed point. A cell has room for a sum of 8 million, which is 10,000 floxels at
// the greatest charge that the default parameters give.
const float CHARGE_SCALE = 256.0;

// Floxels with a lower score are tastier, and less frightening.
const float STRAGGLER_SCORE = 6.0;
const float STRAGGLER_TASTINESS = 5.0;

// The ring attracts, and a burst repels, over this many cells to each side.
const int RING_REACH = 6;

const float HUNT_RADIUS = 5.0;
const float TARGET_SPEED = 2.0;
const uint STEPS_PER_GUST = 64u;

// The bits of a tile's number in densest_tile. Only a maze that needs them takes more than 18.
int tile_bits() { return max(findMSB(params.width * params.height - 1) + 1, 18); }

// With m the minority's count, mu its share, and z = max(mu - tipping_point, 0) / (1 - tipping_point):
//   H = (10 difficulty + 80 max(1 - m / 100, 0)^2) (1 - 1.3 z)
//   F = threat (from 1/2 at m = 1 to 1 at m = 10) (1 - 6 z)
// Both change sign as z grows, and then the prey hunt.
void weigh_power(uvec2 teams, float difficulty) {
  float m = float(teams[PLAYER]), share = m / max(float(teams.x + teams.y), 1.0);
  float z = max(share - params.tipping_point, 0.0) / (1.0 - params.tipping_point);
  float scarcity = max(1.0 - m / 100.0, 0.0);
  float bait = (10.0 * difficulty + 80.0 * scarcity * scarcity) * (1.0 - 1.3 * z);
  float threat = params.threat * mix(0.5, 1.0, clamp((m - 1.0) / 9.0, 0.0, 1.0)) * (1.0 - 6.0 * z);
  cross_charges = vec2(threat, -bait);
  hunters = threat < 0.0 ? PLAYER : MAJORITY;
}

// Mixed into a tile's number, it lets chance decide among tiles that are equally full.
uint tile_lots(uint step) { return pcg4d(uvec4(noise_key, step, 0, 2)).x & (1u << tile_bits()) - 1u; }

// The hunters' target heads for the tile that held the most prey in the step before.
void lead_the_hunt() {
  uint densest = densest_tile(1u - hunters);
  uint number = (densest & (1u << tile_bits()) - 1u) ^ tile_lots(step_number - 1u);
  vec2 prey = vec2(number % uint(params.width), number / uint(params.width)) + 0.5;
  if (densest >> tile_bits() > 0u) hunt_target += limit(prey - hunt_target, TARGET_SPEED / STEPS_PER_SECOND);
  densest_tile(0u) = densest_tile(1u) = 0u;
}

void add_charge(ivec2 cell, uint team, float charge) {
  add_charges(cell, team, uint(int(round(charge * CHARGE_SCALE))));
}

float cross_charge_of(Agent floxel) {
  if (floxel.daze > 0u) return params.alarm;
  float charge = floxel.species == MAJORITY ? cross_charges.x : cross_charges.y;
  float standing = min(float(floxel.score) / STRAGGLER_SCORE, 1.0);
  return charge * (charge < 0.0 ? 1.0 + STRAGGLER_TASTINESS * (1.0 - standing) : standing);
}

void deposit(Agent floxel) {
  ivec2 cell = cell_at(floxel.position);
  add_charge(cell, floxel.species, params.personal_space);
  add_charge(cell, 1u - floxel.species, cross_charge_of(floxel));
  add_headcounts(cell, 0u, 1u);
  add_occupants(block_at(floxel.position), floxel.species, 1u);
}

// Slow noise from -1 to 1, for each team.
vec2 gusts_at(uint tile_number) {
  uint time = step_number + pcg4d(uvec4(noise_key, tile_number, 0, 0)).x;
  uint gust = time / STEPS_PER_GUST;
  vec2 before = unit_interval(pcg4d(uvec4(noise_key, tile_number, gust, 1))).xy;
  vec2 after = unit_interval(pcg4d(uvec4(noise_key, tile_number, gust + 1u, 1))).xy;
  return 2.0 * mix(before, after, smoothstep(0.0, float(STEPS_PER_GUST), float(time % STEPS_PER_GUST))) - 1.0;
}

// Less inflow near the target makes the hunters' fluid drain there.
void steer(ivec2 tile) {
  uint number = uint(tile.y * params.width + tile.x);
  vec2 offset = (vec2(tile) + 0.5 - hunt_target) / HUNT_RADIUS;
  bvec2 hunting = bvec2(contested * uvec2(hunters == 0u, hunters == 1u));
  vec2 s = mix(gusts_at(number), vec2(2.0 * min(dot(offset, offset), 1.0) - 1.0), hunting);
  imageStore(grid_inflows, tile, vec4(params.inflow + params.steering * s, 0, 0));

  for (uint team = 0u; team < SPECIES; ++team) {
    uint count = 0u;
    for (int i = 0; i < 4; ++i) count += occupants_at(BLOCKS_PER_TILE * tile + ivec2(i & 1, i >> 1), team);
    uint bid = min(count, ~0u >> tile_bits()) << tile_bits() | number ^ tile_lots(step_number);
    if (count > 0u) atomicMax(densest_tile(team), bid);
  }
}

float source_at(ivec2 cell, uint team) {
  bool occupied = occupants_at(cell / (CELLS_PER_TILE / BLOCKS_PER_TILE), team) > 0u;
  Ring ring = posted_ring();
  ivec2 from_ring = abs(cell - cell_at(ring.centre));
  float at_ring = team == PLAYER ? -params.ring_pull * ring.open : params.burst_push * ring.burst;
  return float(int(charges_at(cell, team))) / CHARGE_SCALE - (occupied ? params.attraction : 0.0) +
         (max(from_ring.x, from_ring.y) <= RING_REACH ? at_ring : 0.0);
}

float source_0(ivec2 cell) { return source_at(cell, 0u); }
float source_1(ivec2 cell) { return source_at(cell, 1u); }
float inflow_0(ivec2 tile) { return inflows_at(tile).x; }
float inflow_1(ivec2 tile) { return inflows_at(tile).y; }

// Floxels in one cell feel the same gradient, so only a random jump can part them.
void drift(inout Agent floxel) {
  ivec2 cell = cell_at(floxel.position);
  vec2 by = limit(params.mobility * gradient_at(cell, floxel.species), params.max_speed) / STEPS_PER_SECOND;
  if (headcounts_at(cell, 0u) > 1u) by += params.jostle * (2.0 * random4().xy - 1.0);
  vec2 before = floxel.position;
  floxel.position = slide(before, by);
  floxel.velocity = (floxel.position - before) * STEPS_PER_SECOND;
}
