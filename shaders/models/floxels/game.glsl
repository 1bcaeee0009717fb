// What the rules and the picture both know: the grids' scales, and the state of the game.

#define WALLS grid_walls
#include "lib/walls.glsl"

const float STEPS_PER_SECOND = 30.0;

// Along one side of a tile. model.toml sizes the grids to match.
const int CELLS_PER_TILE = 16;
const int BLOCKS_PER_TILE = 2;
const int PORTRAIT_CELLS_PER_TILE = 4;

const uint MAJORITY = 0u;
const uint PLAYER = 1u;

// A floxel's mode.
const uint FREE = 0u;
const uint FLYING = 1u;   // over the walls, to the ring
const uint STORED = 2u;   // in the ring
const uint WAITING = 3u;  // for a later level

const uint TOP_SCORE = 100u;

// The entries of the table `game`.
#define starting game[0]     // 1 until the start passes are done
#define noise_key game[1]
#define rounds_done game[2]
#define wins game[3]         // rounds that the player's team has won
#define round_age game[4]    // in steps
#define morph_left game[5]   // steps until the walls match the plan
#define contested game[6]    // 1 once the round has had two teams
#define rising game[7]       // 1 in a step in which rebels rise
#define summoned game[8]     // 1 once the player has pressed in this round
#define ring_open game[9]
#define top_up_left game[10]
#define burst_left game[11]
#define burst_size game[12]
#define building game[13]    // 1 if this press of the wall tool builds, and 0 if it removes
#define hunters game[14]     // the team that gives chase
#define occupied_blocks game[15]
#define ganged_floxels game[16]
#define gang_count(team) game[17u + (team)]
#define densest_tile(team) game[19u + (team)]  // the count above tile_bits(), and the tile below
#define team_tally(team) game[21u + (team)]
#define mode_tally(mode) game[23u + (mode)]

// The entries of the table `marks`.
#define ring_centre marks[0]
#define hunt_target marks[1]
#define fight_shift marks[2]
#define cross_charges marks[3]  // what a floxel of each team puts in the other team's field

// The referee copies what every cell or pixel needs into the grid `notices`, since lavapipe reads a
// grid many times faster than a table. Its first texels are the teams'.
const ivec2 RING_NOTICE = ivec2(2, 0);
const ivec2 TOP_UP_NOTICE = ivec2(3, 0);

// A team's colour, and 1 if it is hunting.
vec4 team_notice(uint team) { return notices_at(ivec2(team, 0)); }

struct Ring {
  vec2 centre;
  float open;   // 1 or 0
  float burst;  // 1 at a release, and fading to 0
};

Ring posted_ring() {
  vec4 notice = notices_at(RING_NOTICE);
  return Ring(notice.xy, notice.z, notice.w);
}

uint steps_in(float seconds) { return uint(seconds * STEPS_PER_SECOND + 0.5); }

ivec2 tile_of(vec2 position) { return ivec2(floor(position)); }
ivec2 cell_at(vec2 position) { return ivec2(position * float(CELLS_PER_TILE)); }
ivec2 block_at(vec2 position) { return ivec2(position * float(BLOCKS_PER_TILE)); }

float potential_at(ivec2 cell, uint team) {
  cell = clamp(cell, ivec2(0), potential_0_size() - 1);
  return team == 0u ? potential_0_at(cell) : potential_1_at(cell);
}

// The gradient of a team's potential, by central differences, so that a floxel's own charge does
// not push it. Across a wall the neighbour counts as phi - h q.
vec2 gradient_at(ivec2 cell, uint team) {
  const float H = 1.0 / float(CELLS_PER_TILE);
  const int LAST = CELLS_PER_TILE - 1;
  ivec2 tile = cell / CELLS_PER_TILE;
  uvec4 walled = uvec4(walls_around(tile)) & uvec4(equal(cell.xxyy & LAST, ivec4(0, LAST, 0, LAST)));
  vec4 around = vec4(potential_at(cell - ivec2(1, 0), team), potential_at(cell + ivec2(1, 0), team),
                     potential_at(cell - ivec2(0, 1), team), potential_at(cell + ivec2(0, 1), team));
  vec4 inflow = inflows_at(tile);
  around = mix(around, vec4(potential_at(cell, team) - H * (team == 0u ? inflow.x : inflow.y)), bvec4(walled));
  return (around.yw - around.xz) / (2.0 * H);
}

// The grid `portraits` lets a pixel find the floxels on it. Each of its cells is 2x2 texels, which
// list the last four floxels there as 1 + their row, in falling order.
const int PORTRAITS_PER_CELL = 4;

ivec2 portrait_texel(ivec2 cell, int place) { return 2 * cell + ivec2(place & 1, place >> 1); }
ivec2 portrait_cell_at(vec2 position) { return ivec2(position * float(PORTRAIT_CELLS_PER_TILE)); }
bool shows_its_face(Agent floxel) { return floxel.mode == FREE || floxel.mode == FLYING; }
