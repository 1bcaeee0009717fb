// Fights and gangs. The highest score in a cell of the fighting grid converts every enemy there, and
// a floxel's score moves 1 per step towards
//   min(100, 100 (ln n / ln full_gang)^2),   n = the number of floxels in its gang

// The fighting grid shifts in every step, so a tile's edge cuts through its cells. A tile keeps the
// claims on its own pieces of them, and pieces count as one cell unless a wall parts them.
const int FIGHT_CELLS_PER_TILE = 6;
const int PIECES_PER_TILE = FIGHT_CELLS_PER_TILE + 1;

ivec2 piece_in_tile(vec2 position) {
  return min(ivec2(fract(position) * float(FIGHT_CELLS_PER_TILE) + fight_shift), FIGHT_CELLS_PER_TILE);
}

// From the top bit down, a claim holds the score, a number that breaks ties, the team, and a 1.
void stake_claim(Agent floxel) {
  uint claim = min(floxel.score, TOP_SCORE) << 25 | uint(random() * float(1 << 23)) << 2 | floxel.species << 1 | 1u;
  ivec2 piece = PIECES_PER_TILE * tile_of(floxel.position) + piece_in_tile(floxel.position);
  imageAtomicMax(grid_claims, ivec3(piece, 0), claim);
}

uint team_that_owns(vec2 position) {
  ivec2 tile = tile_of(position), piece = piece_in_tile(position);
  ivec2 spill = ivec2(equal(piece, ivec2(FIGHT_CELLS_PER_TILE))) - ivec2(equal(piece, ivec2(0)));
  uint best = 0u;
  for (int i = 0; i < 4; ++i) {
    ivec2 towards = spill * ivec2(i & 1, i >> 1);
    if (open_via_x(tile, tile + towards) && open_via_x(tile + towards, tile)) {
      best = max(best, claims_at(PIECES_PER_TILE * tile + piece + towards, 0u));
    }
  }
  return best >> 1 & 1u;
}

void convert(inout Agent floxel) {
  floxel.species = 1u - floxel.species;
  floxel.score = 0u;
  floxel.daze = steps_in(params.daze);
}

void fight(inout Agent floxel) {
  if (floxel.mode != FREE) return;
  if (floxel.daze > 0u) {
    --floxel.daze;
  } else if (team_that_owns(floxel.position) != floxel.species) {
    convert(floxel);
  }
  add_members(block_at(floxel.position), floxel.species, 1u);
}

uint gang_weight(ivec2 block, uint team) { return members_at(block, team); }

// Blocks that touch at a tile's corner need only one way round it.
bool in_one_gang(ivec2 a, ivec2 b, uint team) {
  ivec2 from = a / BLOCKS_PER_TILE, to = b / BLOCKS_PER_TILE;
  return open_via_x(from, to) || open_via_x(to, from);
}

void count_gangs(ivec2 block) {
  uint own_label = uint(1 + block.y * members_size().x + block.x);
  for (uint team = 0u; team < SPECIES; ++team) {
    if (members_at(block, team) == 0u) continue;
    atomicAdd(occupied_blocks, 1u);
    if (gang_labels_at(block, team) != own_label) continue;
    atomicAdd(gang_count(team), 1u);
    atomicAdd(ganged_floxels, gang_sizes_at(block, team));
  }
}

void earn_score(inout Agent floxel) {
  float size = float(gang_sizes_at(block_at(floxel.position), floxel.species));
  float standing = min(log(size) / log(float(params.full_gang)), 1.0);
  uint target = uint(float(TOP_SCORE) * standing * standing + 0.5);
  floxel.score = min(floxel.score + uint(floxel.score < target) - uint(floxel.score > target), TOP_SCORE);
}
