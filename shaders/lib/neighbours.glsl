// The neighbour search. In the function of a `neighbours` pass:
//
//   for_each_neighbour(other, radius) { sum += other.offset + other.velocity; }
//
// It visits each other agent at a distance below the radius exactly once, as that agent was before
// the pass, and in an order that depends only on ids and positions. The radius may be anything up to
// the pass's own. `continue` works in the loop, but `break` does not leave it.

#include "lib/cells.glsl"

struct Neighbour {
  AGENT_MEMBERS
  Point offset;  // from the searching agent, the short way round
  float distance;
};

buffer crowding {
  uint any_cell_crowded;
  uint sampled_count;
};

// Unlike `crowding`, it is kept from step to step.
buffer crowding_history { uint sampled_passes; };

float stat_sampled_agents() { return float(sampled_count); }
float stat_sampled_steps() { return float(sampled_passes); }

// The engine sets these before it calls the function.
uint searcher_slot;
Point searcher_position;
bool searcher_crowded = false;

// How many neighbours each visited one stands for: 1, unless the latest search passed crowd_limit.
uint neighbour_weight = 1u;
bool searcher_sampled = false;

// A walk over the rows of cells that a ball touches. Each row is one run of slots, or two if it
// crosses the grid's seam.
struct Search {
  float radius_squared;
  vec3 centre, reach, slack;  // in cells
  ivec3 first, last, row;
  int seam_end;  // if above 0, the cells before it in the current row are still to come
  uint slot, end;
};

// Slack covers the rounding of cell_space(), so the walk can only err towards too many cells.
Search begin_walk(float radius) {
  Search search;
  search.radius_squared = radius * radius;
  search.centre = cell_space(searcher_position);
  search.slack = 1e-6 * (abs(as_vec3(searcher_position)) + as_vec3(world_size)) * cells.per_unit +
                 1e-6 * vec3(cells.count);
  search.reach = 1.0001 * radius * cells.per_unit;
  vec3 span = min(search.reach + search.slack, vec3(cells.count));
  search.first = ivec3(floor(search.centre - span));
  search.last = min(ivec3(floor(search.centre + span)), search.first + cells.count - 1);
  if (DIMENSIONS == 2) search.first.z = search.last.z = 0;
  search.row = search.first - ivec3(0, 1, 0);
  search.seam_end = 0;
  search.slot = search.end = 0u;
  return search;
}

// The cells along x that the ball touches in the current row: the first, and how many.
ivec2 chord(Search search) {
  vec2 row = vec2(search.row.yz);
  vec2 gap = max(max(row - search.centre.yz, search.centre.yz - row - 1.0) - search.slack.yz, 0.0);
  // Along an axis that the ball spans whole, a row can be near from either side.
  gap *= vec2(lessThan((search.last - search.first).yz, cells.count.yz - 1));
  gap /= max(search.reach.yz, 1e-30);
  float half_width = search.reach.x * sqrt(max(1.0 - dot(gap, gap), 0.0)) + search.slack.x;
  half_width = min(half_width, float(cells.count.x));
  int first = int(floor(search.centre.x - half_width));
  return ivec2(first, min(int(floor(search.centre.x + half_width)) - first + 1, cells.count.x));
}

bool next_run(inout Search search) {
  ivec2 run = ivec2(0, search.seam_end);
  if (search.seam_end == 0) {
    if (++search.row.y > search.last.y) search.row.yz = ivec2(search.first.y, search.row.z + 1);
    if (search.row.z > search.last.z) return false;
    run = chord(search);
  }
  ivec3 cell = ivec3(run.x, search.row.yz);
  cell += cells.count * (ivec3(lessThan(cell, ivec3(0))) - ivec3(greaterThanEqual(cell, cells.count)));
  search.seam_end = max(cell.x + run.y - cells.count.x, 0);
  uint number = cell_number(cell);
  // A sample's stride carries on from one run into the next.
  search.slot = LOAD(uint, cell_starts, number) + (search.slot - search.end);
  search.end = LOAD(uint, cell_starts, number + uint(run.y - search.seam_end));
  return true;
}

// Past crowd_limit, a search takes every k-th candidate from a random start, which gives each the
// same chance.
Search begin_search(float radius) {
  Search search = begin_walk(min(radius, cells.reach));
  uint candidates = 0u;
  for (Search count = search; searcher_crowded && next_run(count); count.slot = count.end) {
    candidates += count.end - count.slot;
  }
  uint most = uint(max(params.crowd_limit, 1));
  neighbour_weight = max((candidates + most - 1u) / most, 1u);
  searcher_sampled = searcher_sampled || neighbour_weight > 1u;
  search.slot = min(uint(random4_at(~0u).x * float(neighbour_weight)), neighbour_weight - 1u);
  return search;
}

bool meet(Search search, out Neighbour other) {
  Agent agent = load_sorted(search.slot);
  COPY_AGENT(other, agent)
  other.offset = short_way(agent.position - searcher_position);
  float squared = dot(other.offset, other.offset);
  other.distance = sqrt(squared);
  return squared < search.radius_squared && search.slot != searcher_slot;
}

#define for_each_neighbour(other, radius) \
  for (Search search_ = begin_search(radius); next_run(search_);) \
    for (Neighbour other; search_.slot < search_.end; search_.slot += neighbour_weight) \
      if (meet(search_, other))
