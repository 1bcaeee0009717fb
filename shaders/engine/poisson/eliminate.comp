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
// How many nodes a lane visits in one dispatch.
const uint MOST_VISITS = 48u;

// The bits of `option`, as in TileSolver.
const int FIRST_PART = 1, LAST_PART = 2;

// Ranks that are not a place in the queue.
const uint OUT = 0u, STAYING = ~0u;

coherent buffer graph_status {
  uint walls_changed;
  uint links_handed_out;  // beyond the first room of every node
};
coherent buffer graph_next_order { uint next_order[]; };

shared uint member_count, chosen_count, passed_count;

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

void enrol(uint node) { order[block.first_place + atomicAdd(member_count, 1u)] = node; }

void enrol_tiles() {
  for_each_tile(tile) {
    Node node = Node(FIRST_LINK_ROOM * node_of(tile), 0u, FIRST_LINK_ROOM, STAYING, 1u, 0.0);
    vec4 weights = conductances_of_tile(tile);
    for (int side = 0; side < 4; ++side) {
      link_ends[node.first_link + node.link_count] = node_of(tile + BEYOND_SIDE[side]);
      link_weights[node.first_link + node.link_count] = weights[side];
      node.link_count += uint(weights[side] > 0.0);
    }
    nodes[node_of(tile)] = node;
    enrol(node_of(tile));
  }
}

void enrol_leftovers() {
  ivec2 first = block_around(block.first, stage - 1), last = block_around(block.last, stage - 1);
  for (int y = first.y; y <= last.y; ++y) {
    for (int x = first.x; x <= last.x; ++x) {
      Block earlier = block_at(ivec2(x, y), stage - 1);
      Progress progress = progress_of[earlier.number];
      for (uint i = progress.eliminated + uint(lane); i < progress.members; i += LANES) {
        uint node = order[earlier.first_place + i];
        if (in_block(node)) enrol(node);
      }
    }
  }
}

// Where the links end up depends on timing, but their order does not. False if memory has run out.
bool double_the_room(inout Node node) {
  uint first = FIRST_LINK_ROOM * uint(level_tiles.x * level_tiles.y) + atomicAdd(links_handed_out, 2u * node.link_room);
  if (first + 2u * node.link_room > uint(link_ends.length())) {
    report_fault_(TANGLED_MAZE_);
    return false;
  }
  for (uint i = 0u; i < node.link_count; ++i) {
    link_ends[first + i] = link_ends[node.first_link + i];
    link_weights[first + i] = link_weights[node.first_link + i];
  }
  node.first_link = first;
  node.link_room *= 2u;
  return true;
}

void add_link(inout Node node, uint end, float weight) {
  uint i = 0u;
  while (i < node.link_count && link_ends[node.first_link + i] != end) ++i;
  if (i == node.link_room && !double_the_room(node)) return;
  if (i < node.link_count) weight += link_weights[node.first_link + i];
  link_ends[node.first_link + i] = end;
  link_weights[node.first_link + i] = weight;
  node.link_count = max(node.link_count, i + 1u);
}

// One link of a node that is out.
struct Spoke {
  uint index;
  float heavier, weight;  // H and w
};

Spoke first_spoke(Node hub) { return Spoke(0u, 0.0, link_weights[hub.first_link]); }

Spoke spoke_after(Spoke spoke, Node hub) {
  return Spoke(spoke.index + 1u, spoke.heavier + spoke.weight, link_weights[hub.first_link + spoke.index + 1u]);
}

// The weight of the new link between the ends of two spokes, or 0. Both ends work it out, and must
// agree to the bit. The k draws are evenly spaced along the heavier spokes, from a random start.
float weight_between(Spoke a, Spoke b, Node hub, uint hub_number) {
  Spoke heavy = a.index < b.index ? a : b, light = a.index < b.index ? b : a;
  float total = light.weight * light.heavier / hub.strength;
  float share = total / nodes[link_ends[hub.first_link + light.index]].strength;
  float draws = min(floor(1.0 + DRAWS_PER_SHARE * share), MOST_DRAWS);
  // It is never so near a whole number that rounding could lose a draw.
  float start = (float(scrambled(hub_number * 64u + light.index) >> 24) + 0.5) / 256.0;
  precise vec2 drawn = floor(vec2(heavy.heavier, heavy.heavier + heavy.weight) * (draws / light.heavier) + start);
  bool exact = float(light.index) <= max(draws, 2.0);
  return a.index == b.index ? 0.0 : total * (exact ? heavy.weight / light.heavier : (drawn.y - drawn.x) / draws);
}

// Gives a node its new links to the other neighbours of one that is out.
void bypass(inout Node node, uint number, uint hub_number) {
  Node hub = nodes[hub_number];
  Spoke own = first_spoke(hub);
  while (own.index < hub.link_count && link_ends[hub.first_link + own.index] != number) own = spoke_after(own, hub);
  if (own.index == 0u) node.tile_count += hub.tile_count;
  for (Spoke other = first_spoke(hub); other.index < hub.link_count; other = spoke_after(other, hub)) {
    float weight = weight_between(own, other, hub, hub_number);
    if (weight > 0.0) add_link(node, link_ends[hub.first_link + other.index], weight);
  }
}

// The last link before this one to a node that is out, or -1. Other blocks' nodes are never out,
// but their ranks may be left from other walls.
int dead_link_before(Node node, int link) {
  --link;
  while (link >= 0 && !(in_block(link_ends[node.first_link + link]) && nodes[link_ends[node.first_link + link]].rank == OUT)) --link;
  return link;
}

// Nodes with fewer links go first.
uint rank_of(Node node, uint number) {
  bool stays = stage != last_stage && node.link_count > MOST_LINKS;
  for (uint i = 0u; i < node.link_count; ++i) stays = stays || !in_block(link_ends[node.first_link + i]);
  return stays ? STAYING : clamp(node.link_count, 2u, 62u) << 26 | scrambled(~number) >> 6;
}

void relink(uint number) {
  Node node = nodes[number];
  for (int link = dead_link_before(node, int(node.link_count)); link >= 0; link = dead_link_before(node, link)) {
    uint dead = node.first_link + link, last = node.first_link + --node.link_count, hub_number = link_ends[dead];
    link_ends[dead] = link_ends[last];
    link_weights[dead] = link_weights[last];
    bypass(node, number, hub_number);
  }
  // Its strength stays as it was, for other lanes are reading that.
  nodes[number].first_link = node.first_link;
  nodes[number].link_count = node.link_count;
  nodes[number].link_room = node.link_room;
  nodes[number].tile_count = node.tile_count;
  nodes[number].rank = rank_of(node, number);
}

// Works out a node's strength, and says whether it goes before all of its neighbours.
bool weigh(uint number) {
  Node node = nodes[number];
  bool goes = node.rank != STAYING;
  float strength = 0.0;
  for (uint link = node.first_link; link < node.first_link + node.link_count; ++link) {
    uint end = link_ends[link], rank = nodes[end].rank;
    goes = goes && (node.rank < rank || (node.rank == rank && number < end));
    strength += link_weights[link];
  }
  nodes[number].strength = strength;
  return goes;
}

void take_out(uint number) {
  Node node = nodes[number];
  for (uint link = node.first_link + 1u; link < node.first_link + node.link_count; ++link) {
    uint end = link_ends[link], to = link;
    float weight = link_weights[link];
    for (; to > node.first_link && link_weights[to - 1u] < weight; --to) {
      link_ends[to] = link_ends[to - 1u];
      link_weights[to] = link_weights[to - 1u];
    }
    link_ends[to] = end;
    link_weights[to] = weight;
  }
  nodes[number].rank = OUT;
}

// Lists the nodes of the next round ahead of the others, and takes them out. Returns how many.
uint run_round(Progress progress) {
  uint first = block.first_place + progress.eliminated, left = progress.members - progress.eliminated;
  for_each_place(place, progress.eliminated, progress.members) {
    uint node = order[place];
    next_order[first + (weigh(node) ? atomicAdd(chosen_count, 1u) : left - 1u - atomicAdd(passed_count, 1u))] = node;
  }
  synchronise();
  uint chosen = chosen_count;
  for (uint i = uint(lane); i < left; i += LANES) order[first + i] = next_order[first + i];
  for (uint i = uint(lane); i < chosen; i += LANES) take_out(next_order[first + i]);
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
    for_each_place(place, progress.eliminated, progress.members) relink(order[place]);
    synchronise();
    if (visits >= MOST_VISITS) break;
    visits += (progress.members - progress.eliminated + LANES - 1u) / LANES;

    uint chosen = run_round(progress);
    if (chosen == 0u) break;
    progress.eliminated += chosen;
    if (lane == 0) round_ends[block.first_place + progress.rounds] = progress.eliminated;
    ++progress.rounds;
  }

  if (lane == 0) progress_of[block.number] = progress;
  bool unfinished = stage == last_stage && (option & LAST_PART) != 0 && progress.eliminated < progress.members;
  if (unfinished || !loops_still_run_()) report_fault_(TANGLED_MAZE_);
}
