// The player's ring. While it is open it gathers team 1, and when it closes the n floxels in it burst
// out, with random scores, in a disc of radius
//   0.03 + 0.27 sqrt(min(1, n / 200))

const float LEAST_BURST_RADIUS = 0.03;
const float BURST_GROWTH = 0.27;
const float FULL_BURST = 200.0;
const uint BURST_STEPS = 8u;

// A summoned floxel covers this share of its way in a step, or this many tiles if that is more.
const float FLIGHT_SHARE = 0.15;
const float LEAST_FLIGHT = 0.3;

// Enough unless enemies are very rare, and within what lavapipe allows a loop.
const int MOST_DRAWS = 30000;

// Converts random enemies, but never more than half of them. Returns how many.
uint summon(uint wanted, uint enemies) {
  uint count = 0u;
  wanted = min(wanted, enemies / 2u);
  for (int draw = 0; draw < MOST_DRAWS && count < wanted; ++draw) {
    uint row = pcg4d(uvec4(random_key, draw, 0)).x % agent_count;
    Agent floxel = load_agent(row);
    if (floxel.species != MAJORITY || floxel.mode != FREE) continue;
    floxel.species = PLAYER;
    floxel.mode = FLYING;
    store_agent(row, floxel);
    ++count;
  }
  return count;
}

// The first press of a round summons a squad, and holding all survivors for a while tops it up.
uint reinforcements_due(uint survivors) {
  bool held = pointer.tool == TOOL_GATHER, first_press = held && summoned == 0u && pointer.steps_held == 0u;
  bool sheltered = held && summoned == 1u && mode_tally(STORED) == survivors;
  top_up_left = sheltered ? top_up_left - min(top_up_left, 1u) : steps_in(params.top_up);
  summoned |= uint(first_press);
  uint squad = uint(params.squad);
  if (first_press) return squad;
  return sheltered && top_up_left == 0u ? squad - min(survivors, squad) : 0u;
}

void work_the_ring(inout uvec2 teams) {
  bool held = pointer.tool == TOOL_GATHER;
  if (held) ring_centre = clamp(pointer.position, vec2(0.05), world_size - 0.05);
  uint recruits = summon(reinforcements_due(teams[PLAYER]), teams[MAJORITY]);
  teams += uvec2(-recruits, recruits);

  // It waits for those still on their way, so that one click makes one burst.
  ring_open = uint(held || mode_tally(FLYING) > 0u);
  burst_left -= min(burst_left, 1u);
  if (ring_open == 0u && mode_tally(STORED) > 0u) {
    burst_left = BURST_STEPS;
    burst_size = mode_tally(STORED);
  }
}

void post_ring() {
  imageStore(grid_notices, RING_NOTICE, vec4(ring_centre, ring_open, float(burst_left) / float(BURST_STEPS)));
  float waited = 1.0 - float(top_up_left) / max(float(steps_in(params.top_up)), 1.0);
  imageStore(grid_notices, TOP_UP_NOTICE, vec4(fract(waited)));
}

void burst_out(inout Agent floxel) {
  float radius = LEAST_BURST_RADIUS + BURST_GROWTH * sqrt(min(float(burst_size) / FULL_BURST, 1.0));
  vec4 draws = random4();
  floxel.position = slide(ring_centre, radius * sqrt(draws.x) * direction(TAU * draws.y));
  floxel.score = uint(draws.z * float(TOP_SCORE + 1u));
  floxel.daze = 0u;
  floxel.mode = FREE;
}

void heed_the_ring(inout Agent floxel) {
  vec2 way = ring_centre - floxel.position;
  bool caught = ring_open == 1u && floxel.species == PLAYER && length(way) < params.ring_reach;
  if (caught && floxel.mode != WAITING) floxel.mode = STORED;

  if (floxel.mode == FLYING) {
    vec2 by = limit(way, max(FLIGHT_SHARE * length(way), LEAST_FLIGHT));
    floxel.position += by;
    floxel.velocity = by * STEPS_PER_SECOND;
  } else if (floxel.mode == STORED) {
    floxel.position = ring_centre;
    floxel.velocity = vec2(0);
    if (ring_open == 0u) burst_out(floxel);
  }
}
