// The level with one cell for each tile. Larger cells would have walls inside them, so it is taken as
// a graph: tiles are nodes, and open sides are links whose weights w are their conductances.
//   (L x)_v = sum over the links of v of w (x_v - x_u)
// eliminate.comp takes the nodes out one after another, and substitution.glsl follows that order.
//
// The order has stages. In each, the maze is cut into square blocks, one for each workgroup, which
// takes out only nodes whose links all stay inside its block. So no workgroup depends on another.
// The next stage has larger blocks, shifted so that what is left lies inside them, and the last has
// just one. Within a block, nodes go in rounds, and no two of a round are linked.

#include "engine/poisson/tiles.glsl"

layout(local_size_x = LANES) in;

struct Progress {
  uint members;     // nodes that the block was left by the stage before
  uint eliminated;  // how many of them are out
  uint rounds;
};

// For each node: its links, which are a run of the link arrays; the sum of their weights; and how many
// tiles are counted with it. Once it is out it keeps the links that it had then, the heaviest first.
ARRAY_uint(GRAPH, graph_first_links);
ARRAY_uint(GRAPH, graph_link_counts);
ARRAY_float(GRAPH, graph_strengths);
ARRAY_uint(GRAPH, graph_tile_counts);

ARRAY_uint(GRAPH, graph_link_ends);
ARRAY_float(GRAPH, graph_link_weights);

// In these two, a block has a place for each of its tiles. Its members are listed round by round,
// followed by those that stay.
ARRAY_uint(GRAPH, graph_order);
ARRAY_uint(GRAPH, graph_round_ends);

GRAPH buffer graph_progress { Progress progress_of[]; };

struct Links { uint first, count; };

Links links_of(uint node) { return Links(LOAD(uint, graph_first_links, node), LOAD(uint, graph_link_counts, node)); }
float strength_of(uint node) { return LOAD(float, graph_strengths, node); }
uint tile_count_of(uint node) { return LOAD(uint, graph_tile_counts, node); }
uint end_of(uint link) { return LOAD(uint, graph_link_ends, link); }
float weight_of(uint link) { return LOAD(float, graph_link_weights, link); }
uint node_at(uint place) { return LOAD(uint, graph_order, place); }

#define for_each_link(link, links) for (uint link = links.first; link < links.first + links.count; ++link)

int stage = OPAQUE(arguments.stage), last_stage = OPAQUE(arguments.last_stage);

uint node_of(ivec2 tile) { return uint(tile.y * level_tiles.x + tile.x); }
ivec2 tile_of(uint node) { return ivec2(node % uint(level_tiles.x), node / uint(level_tiles.x)); }

// As in TileStages.
int block_side(int stage) { return FIRST_BLOCK_SIDE << 2 * stage; }
int block_shift(int stage) { return (block_side(stage) - FIRST_BLOCK_SIDE) / 6; }
ivec2 block_around(ivec2 tile, int stage) { return (tile + block_shift(stage)) / block_side(stage); }

struct Block {
  ivec2 first, last;  // tiles
  uint number;        // among the blocks of all stages
  uint first_place;
};

Block block_at(ivec2 where, int stage) {
  ivec2 corner = where * block_side(stage) - block_shift(stage);
  ivec2 first = max(corner, 0), end = min(corner + block_side(stage), level_tiles);
  if (stage == last_stage) end = level_tiles;
  ivec2 most = (level_tiles - 1) / FIRST_BLOCK_SIDE + 1;
  return Block(first, end - 1, uint((stage * most.y + where.y) * most.x + where.x),
               uint((stage * level_tiles.y + first.y) * level_tiles.x + first.x * (end.y - first.y)));
}

Block block = block_at(ivec2(gl_WorkGroupID.xy), stage);

// Shares the places from `begin` up to `end` in the block's list among the lanes.
#define for_each_place(place, begin, end) \
  for (uint place = block.first_place + (begin) + uint(lane), end_ = block.first_place + (end); \
       place < end_; place += LANES)

// Shares the block's tiles among the lanes, in the first stage.
#define for_each_tile(tile) \
  for (ivec2 tile = block.first + ivec2(lane % FIRST_BLOCK_SIDE, lane / FIRST_BLOCK_SIDE); \
       all(lessThanEqual(tile, block.last)); tile.y += LANES / FIRST_BLOCK_SIDE)

const ivec2 BEYOND_SIDE[4] = ivec2[](ivec2(-1, 0), ivec2(1, 0), ivec2(0, -1), ivec2(0, 1));

vec4 conductances_of_tile(ivec2 tile) { return conductances_of(vec4(1), shape_of_tile(tile)); }

// Waits for all lanes, and for what they have stored.
void synchronise() {
  groupMemoryBarrier();
  barrier();
}

void check_loops() {
#ifdef LOOP_GUARD_
  if (!loops_still_run_()) report_fault_(TANGLED_MAZE_);
#endif
}
