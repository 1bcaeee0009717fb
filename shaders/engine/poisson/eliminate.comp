#version 450
// An approximate Cholesky factorisation of L, after Kyng and Sachdeva (2016) and Gao, Kyng and
// Spielman (2023). Taking out a node of strength W would exactly be made up for by a link between
// each two of its neighbours, of weight
//   w_i w_j / W
// That is done for three neighbours or fewer, so corridors and dead ends cost no accuracy. With more,
// the links would multiply. So neighbour i is linked to only k of the heavier ones, which are drawn
// in proportion to their weights, and each such link has the weight
//   w_i H_i / (k W),   H_i = the sum of the weights that are heavier than w_i
// The graph stays connected, and is right on average. The draws depend on nothing but the walls, so
// the result is kept until they change.
//
// A workgroup cannot be sliced, so a stage may take several dispatches.

#define GRAPH coherent
#include "engine/poisson/graph.glsl"

// k grows up to MOST_DRAWS with the share that the new links have in the neighbour's strength.
const float MOST_DRAWS = 3.0;
const float DRAWS_PER_SHARE = 30.0;
// A node with more links waits for a later stage, where its neighbours may go first.
const uint MOST_LINKS = 14u;
// How many nodes a lane visits in one dispatch. On an open floor its loops then run about 40,000
// times, which lavapipe still allows.
const uint MOST_VISITS = 96u;

// The bits of `option`, as in TileSolver.
const int FIRST_PART = 1, LAST_PART = 2;

// Ranks that are not a place in the queue.
const uint OUT = 0u, STAYING = ~0u;

coherent buffer graph_status {
  uint walls_changed;
  uint links_handed_out;  // beyond the first room of every node
};
ARRAY_uint(coherent, graph_link_rooms);  // how long each node's run of links may grow
ARRAY_uint(coherent, graph_ranks);
ARRAY_uint(coherent, graph_next_order);

shared uint member_count, chosen_count, passed_count;

struct Node {
  uint number;
  Links links;
  uint room, tile_count;
};

Node load_node(uint number) {
  return Node(number, links_of(number), LOAD(uint, graph_link_rooms, number), tile_count_of(number));
}

void store_node(Node node, uint rank) {
  STORE(graph_first_links, node.number, node.links.first);
  STORE(graph_link_counts, node.number, node.links.count);
  STORE(graph_link_rooms, node.number, node.room);
  STORE(graph_tile_counts, node.number, node.tile_count);
  STORE(graph_ranks, node.number, rank);
}

uint rank_of(uint node) { return LOAD(uint, graph_ranks, node); }

void store_link(uint link, uint end, float weight) {
  STORE(graph_link_ends, link, end);
  STORE(graph_link_weights, link, weight);
}

void copy_link(uint from, uint to) { store_link(to, end_of(from), weight_of(from)); }

// The finaliser of MurmurHash3, by Austin Appleby.
uint scrambled(uint bits) {
  bits = (bits ^ bits >> 16) * 0x85ebca6bu;
  bits = (bits ^ bits >> 13) * 0xc2b2ae35u;
  return bits ^ bits >> 16;
}

bool in_block(uint node) {
  ivec2 tile = tile_of(node);
  return tile == clamp(tile, block.first, block.last);
}

void enrol(uint node) { STORE(graph_order, block.first_place + atomicAdd(member_count, 1u), node); }

void enrol_tiles() {
  for_each_tile(tile) {
    uint number = node_of(tile);
    Links links = Links(FIRST_LINK_ROOM * number, 0u);
    vec4 weights = conductances_of_tile(tile);
    for (int side = 0; side < 4; ++side) {
      uint end = node_of(tile + BEYOND_SIDE[side]);
      if (weights[side] > 0.0) store_link(links.first + links.count++, end, weights[side]);
    }
    store_node(Node(number, links, FIRST_LINK_ROOM, 1u), STAYING);
    enrol(number);
  }
}

void enrol_leftovers() {
  ivec2 first = block_around(block.first, stage - 1), last = block_around(block.last, stage - 1);
  for (int y = first.y; y <= last.y; ++y) {
    for (int x = first.x; x <= last.x; ++x) {
      Block earlier = block_at(ivec2(x, y), stage - 1);
      Progress progress = progress_of[earlier.number];
      for (uint i = progress.eliminated + uint(lane); i < progress.members; i += LANES) {
        uint node = node_at(earlier.first_place + i);
        if (in_block(node)) enrol(node);
      }
    }
  }
}

// Where the links end up depends on timing, but their order does not. False if memory has run out.
bool double_the_room(inout Node node) {
  uint tiles = uint(level_tiles.x * level_tiles.y);
  uint first = FIRST_LINK_ROOM * tiles + atomicAdd(links_handed_out, 2u * node.room);
  if (first + 2u * node.room > LINKS_PER_TILE * tiles) {
    report_fault_(TANGLED_MAZE_);
    return false;
  }
  for (uint i = 0u; i < node.links.count; ++i) copy_link(node.links.first + i, first + i);
  node.links.first = first;
  node.room *= 2u;
  return true;
}

// The number of links if there is none to that end.
uint index_of_link(Links links, uint end) {
  uint i = 0u;
  while (i < links.count && end_of(links.first + i) != end) ++i;
  return i;
}

void add_link(inout Node node, uint end, float weight) {
  uint i = index_of_link(node.links, end);
  if (i == node.room && !double_the_room(node)) return;
  uint link = node.links.first + i;
  store_link(link, end, i < node.links.count ? weight_of(link) + weight : weight);
  node.links.count = max(node.links.count, i + 1u);
}

// A node that has just been taken out, and one of its links.
struct Hub {
  uint number;
  Links links;
  float strength;
};

struct Spoke {
  uint index, end;
  float weight, heavier;  // w and H
};

Spoke spoke_at(Hub hub, uint index, float heavier) {
  return Spoke(index, end_of(hub.links.first + index), weight_of(hub.links.first + index), heavier);
}

Spoke spoke_after(Hub hub, Spoke spoke) { return spoke_at(hub, spoke.index + 1u, spoke.heavier + spoke.weight); }

// The weight of the new link between the ends of two spokes, or 0. Both ends work it out, and must
// agree to the bit. The k draws are evenly spaced along the heavier spokes, from a random start.
float weight_between(Hub hub, Spoke a, Spoke b) {
  Spoke heavy = a.index < b.index ? a : b, light = a.index < b.index ? b : a;
  float total = light.weight * light.heavier / hub.strength;
  float draws = min(floor(1.0 + DRAWS_PER_SHARE * total / strength_of(light.end)), MOST_DRAWS);
  // It is never so near a whole number that rounding could lose a draw.
  float start = (float(scrambled(hub.number * 64u + light.index) >> 24) + 0.5) / 256.0;
  precise vec2 drawn = floor(vec2(heavy.heavier, heavy.heavier + heavy.weight) * (draws / light.heavier) + start);
  bool exact = float(light.index) <= max(draws, 2.0);
  return a.index == b.index ? 0.0 : total * (exact ? heavy.weight / light.heavier : (drawn.y - drawn.x) / draws);
}

// Gives a node its new links to the other neighbours of one that is out.
void bypass(inout Node node, uint hub_number) {
  Hub hub = Hub(hub_number, links_of(hub_number), strength_of(hub_number));
  Spoke first = spoke_at(hub, 0u, 0.0), own = first;
  while (own.index < hub.links.count && own.end != node.number) own = spoke_after(hub, own);
  if (own.index == 0u) node.tile_count += tile_count_of(hub_number);
  for (Spoke other = first; other.index < hub.links.count; other = spoke_after(hub, other)) {
    float weight = weight_between(hub, own, other);
    if (weight > 0.0) add_link(node, other.end, weight);
  }
}

// A node of another block may still have the rank that earlier walls gave it.
bool is_out(uint node) { return in_block(node) && rank_of(node) == OUT; }

// The last link before this one whose end is out, or -1.
int dead_link_before(Links links, int index) {
  --index;
  while (index >= 0 && !is_out(end_of(links.first + index))) --index;
  return index;
}

// Nodes with fewer links go first.
uint fresh_rank(Node node) {
  bool stays = stage != last_stage && node.links.count > MOST_LINKS;
  for_each_link(link, node.links) stays = stays || !in_block(end_of(link));
  return stays ? STAYING : clamp(node.links.count, 2u, 62u) << 26 | scrambled(~node.number) >> 6;
}

void relink(uint number) {
  Node node = load_node(number);
  for (int i = dead_link_before(node.links, int(node.links.count)); i >= 0; i = dead_link_before(node.links, i)) {
    uint dead = node.links.first + i, hub = end_of(dead);
    copy_link(node.links.first + --node.links.count, dead);
    bypass(node, hub);
  }
  store_node(node, fresh_rank(node));
}

// Works out a node's strength, and says whether it goes before all of its neighbours.
bool weigh(uint node) {
  Links links = links_of(node);
  uint own = rank_of(node);
  bool goes = own != STAYING;
  float strength = 0.0;
  for_each_link(link, links) {
    uint end = end_of(link), other = rank_of(end);
    goes = goes && (own < other || (own == other && node < end));
    strength += weight_of(link);
  }
  STORE(graph_strengths, node, strength);
  return goes;
}

void take_out(uint node) {
  Links links = links_of(node);
  for_each_link(link, links) {
    uint end = end_of(link), to = link;
    float weight = weight_of(link);
    for (; to > links.first && weight_of(to - 1u) < weight; --to) copy_link(to - 1u, to);
    store_link(to, end, weight);
  }
  STORE(graph_ranks, node, OUT);
}

// Lists the nodes of the next round ahead of the others, and takes them out. Returns how many.
uint run_round(Progress progress) {
  uint first = block.first_place + progress.eliminated, last = block.first_place + progress.members - 1u;
  for_each_place(place, progress.eliminated, progress.members) {
    uint node = node_at(place);
    uint next = weigh(node) ? first + atomicAdd(chosen_count, 1u) : last - atomicAdd(passed_count, 1u);
    STORE(graph_next_order, next, node);
  }
  synchronise();
  uint chosen = chosen_count;
  for_each_place(place, progress.eliminated, progress.members) {
    uint node = LOAD(uint, graph_next_order, place);
    STORE(graph_order, place, node);
    if (place < first + chosen) take_out(node);
  }
  synchronise();
  return chosen;
}

Progress begin_stage() {
  if (lane == 0) member_count = 0u;
  barrier();
#if FIRST_STAGE
  enrol_tiles();
#else
  enrol_leftovers();
#endif
  synchronise();
  return Progress(member_count, 0u, 0u);
}

void main() {
  if (walls_changed == 0u) return;
  int option = OPAQUE(arguments.option);
  Progress progress = progress_of[block.number];
  if ((option & FIRST_PART) != 0) progress = begin_stage();

  for (uint visits = 0u;;) {
    if (lane == 0) chosen_count = passed_count = 0u;
    for_each_place(place, progress.eliminated, progress.members) relink(node_at(place));
    synchronise();
    if (visits >= MOST_VISITS) break;
    visits += (progress.members - progress.eliminated + LANES - 1u) / LANES;

    uint chosen = run_round(progress);
    if (chosen == 0u) break;
    progress.eliminated += chosen;
    if (lane == 0) STORE(graph_round_ends, block.first_place + progress.rounds, progress.eliminated);
    ++progress.rounds;
  }

  if (lane == 0) progress_of[block.number] = progress;
  bool unfinished = stage == last_stage && (option & LAST_PART) != 0 && progress.eliminated < progress.members;
  if (unfinished) report_fault_(TANGLED_MAZE_);
  check_loops();
}
