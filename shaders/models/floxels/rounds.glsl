// Rounds and levels. A round begins with everyone in team 0. Team 1 comes from the player's summons,
// or else from an uprising once the truce is over, and the round ends when either team is gone.

// Over this many wins the crowd grows from first_crowd to everyone, and the difficulty doubles.
const float LEVELS_OF_GROWTH = 25.0;
const uint MORPH_STEPS = 30u;

// Each area of this size has one patch of rebels.
const vec2 PARISH = vec2(12, 8);

uint current_level() { return uint(params.level) + wins; }
float progress() { return min(float(current_level() - 1u) / LEVELS_OF_GROWTH, 1.0); }

bool is_called_up(Agent floxel) {
  return float(floxel.row) + 0.5 < float(agent_count) * mix(params.first_crowd, 1.0, progress()) || progress() == 1.0;
}

// Rebels rise together and where they stand, since scattered ones would be converted back at once.
bool rebels_at(vec2 position) {
  vec2 place = position / world_size * max(round(world_size / PARISH), 1.0);
  vec2 corner = unit_interval(pcg4d(uvec4(random_key, uvec2(place)))).xy;
  return all(lessThan(fract(place + corner), vec2(sqrt(params.rebels))));
}

// For the picture: winners keep their colour as the next majority, and the next one on the wheel
// takes them on.
void post_teams() {
  const vec3 WHEEL[6] = vec3[](vec3(1.0, 0.82, 0.18), vec3(0.24, 0.62, 1.0), vec3(1.0, 0.36, 0.32),
                               vec3(0.3, 0.88, 0.5), vec3(0.76, 0.46, 1.0), vec3(0.2, 0.88, 0.9));
  for (uint team = 0u; team < SPECIES; ++team) {
    imageStore(grid_notices, ivec2(team, 0), vec4(WHEEL[(wins + team) % 6u], team == hunters));
  }
}

void begin_round(bool won) {
  ++rounds_done;
  wins += uint(won);
  round_age = contested = summoned = ring_open = 0u;
  morph_left = MORPH_STEPS;
  // Any winners who are still in the ring burst out.
  burst_size = mode_tally(STORED) + mode_tally(FLYING);
}

void judge_round(inout uvec2 teams) {
  ++round_age;
  morph_left -= min(morph_left, 1u);
  contested |= uint(teams[PLAYER] > 0u);
  if (contested == 1u && min(teams.x, teams.y) == 0u) {
    begin_round(teams[MAJORITY] == 0u);
    teams = uvec2(teams.x + teams.y, 0);
  }
}

bool truce_is_over() { return morph_left == 0u && round_age >= steps_in(params.truce); }

void follow_the_round(inout Agent floxel) {
  if (round_age == 0u) {
    floxel.species = MAJORITY;
    if (floxel.mode == FLYING) floxel.mode = STORED;
    if (floxel.mode == WAITING && is_called_up(floxel)) floxel.mode = FREE;
  }
  if (rising == 1u && floxel.mode == FREE && rebels_at(floxel.position)) floxel.species = PLAYER;
}
