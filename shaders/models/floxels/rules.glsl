// Floxels: two teams in a maze, each drifting on a fluid of its own. This file holds the passes that
// tie the parts together, in the order in which they run.

#include "game.glsl"
#include "maze.glsl"
#include "fluid.glsl"
#include "fights.glsl"
#include "player.glsl"
#include "rounds.glsl"

// Each place keeps the greatest entry that it is offered and passes the other on, so the list ends
// up the same in any order of arrival.
void sit_for_portrait(Agent floxel) {
  uint entry = shows_its_face(floxel) ? floxel.row + 1u : 0u;
  for (int place = 0; place < PORTRAITS_PER_CELL && entry != 0u; ++place) {
    ivec2 texel = portrait_texel(portrait_cell_at(floxel.position), place);
    entry = min(entry, imageAtomicMax(grid_portraits, ivec3(texel, 0), entry));
  }
}

void set_up() {
  starting = morph_left = 1u;
  noise_key = random_key.x;
  hunt_target = 0.5 * world_size;
  post_teams();
}

// Floxels that are added to a running simulation, or written to it, never wait.
void place(inout Agent floxel) {
  floxel.position = random_position();
  floxel.mode = starting == 1u && !is_called_up(floxel) ? WAITING : FREE;
  bool rebel = steps_in(params.truce) == 0u && floxel.mode == FREE && rebels_at(floxel.position);
  floxel.species = rebel ? PLAYER : MAJORITY;
  floxel.score = floxel.daze = 0u;
  floxel.velocity = vec2(0);
  sit_for_portrait(floxel);
}

void kick_off() { starting = morph_left = 0u; }

void tally(inout Agent floxel) {
  floxel.mode = min(floxel.mode, WAITING);
  if (floxel.mode == WAITING) return;
  atomicAdd(team_tally(floxel.species), 1u);
  if (floxel.mode != FREE) atomicAdd(mode_tally(floxel.mode), 1u);
}

void referee() {
  uvec2 teams = uvec2(team_tally(0u), team_tally(1u));
  judge_round(teams);
  if (round_age > 0u) work_the_ring(teams);
  rising = uint(teams[PLAYER] == 0u && truce_is_over());
  edit_wall();
  weigh_power(teams, params.difficulty * (1.0 + progress()));
  lead_the_hunt();
  fight_shift = random4().xy;
  post_teams();
  post_ring();

  team_tally(0u) = team_tally(1u) = mode_tally(FLYING) = mode_tally(STORED) = 0u;
  gang_count(0u) = gang_count(1u) = occupied_blocks = ganged_floxels = 0u;
}

void muster(inout Agent floxel) {
  follow_the_round(floxel);
  heed_the_ring(floxel);
  if (floxel.mode == FREE) deposit(floxel);
}

void move(inout Agent floxel) {
  if (floxel.mode != FREE) return;
  drift(floxel);
  if (floxel.daze == 0u) stake_claim(floxel);
}

void settle(inout Agent floxel) {
  if (floxel.mode == FREE) earn_score(floxel);
  sit_for_portrait(floxel);
}

float stat_population(Agent floxel, uint team) { return float(floxel.mode != WAITING && floxel.species == team); }
float stat_stored(Agent floxel) { return float(floxel.mode == STORED); }
float stat_gangs(uint team) { return float(gang_count(team)); }
float stat_level() { return float(current_level()); }
float stat_round() { return float(rounds_done + 1u); }
float stat_residual() { return max(residual_0[0], residual_1[0]); }

float stat_density() {
  return float(ganged_floxels) * float(BLOCKS_PER_TILE * BLOCKS_PER_TILE) / float(max(occupied_blocks, 1u));
}

float stat_mean_speed(Agent floxel) {
  return floxel.mode == FREE ? length(floxel.velocity) / float(max(ganged_floxels, 1u)) : 0.0;
}
