// How lib/neighbours.glsl finds neighbours among agents that have been sorted into cells.

#include "lib/cells.glsl"

// The engine sets it before it calls the function.
bool searcher_crowded_ = false;
bool searcher_sampled_ = false;

// The ball of a search, in units of cells. A row of cells lies along x, and is named by its y and z.
struct Ball_ {
  vec3 centre, reach;
  vec3 slack;         // covers the rounding of cell_space(), so a walk errs towards too many cells
  vec3 span;          // reach and slack together
  ivec3 first, last;  // the corners of the box of cells around it
  bool on_seam;       // whether its rows may run off one end of the grid, and on from the other
};

Ball_ ball_of_(float radius) {
  Ball_ ball;
  ball.centre = cell_space(searcher_position_);
  ball.reach = 1.0001 * radius * cells.per_unit;
  ball.slack = 1e-6 * (abs(as_vec3(searcher_position_)) + as_vec3(world_size)) * cells.per_unit +
               1e-6 * vec3(cells.count);
  ball.span = min(ball.reach + ball.slack, vec3(cells.count));
  ball.first = ivec3(floor(ball.centre - ball.span));
  ball.last = ivec3(floor(ball.centre + ball.span));
  ball.on_seam = ball.first.x < 0 || ball.last.x >= cells.count.x;
  ball.last = min(ball.last, ball.first + cells.count - 1);
  if (DIMENSIONS == 2) ball.first.z = ball.last.z = 0;
  return ball;
}

// The cells that the ball touches in a row: the first, and how many.
ivec2 chord_(Ball_ ball, ivec2 row) {
  vec2 gap = max(abs(vec2(row) + 0.5 - ball.centre.yz) - (0.5 + ball.slack.yz), 0.0);
  // Along an axis that the ball spans whole, a row can be near from either side.
  gap *= vec2(lessThan((ball.last - ball.first).yz, cells.count.yz - 1));
  gap *= 1.0 / max(ball.reach.yz, 1e-30);
  if (DIMENSIONS == 2) gap.y = 0.0;
  float left = 1.0 - dot(gap, gap);
  float half_width = min(ball.reach.x * sqrt(max(left, 0.0)) + ball.slack.x, ball.span.x);
  int first = int(floor(ball.centre.x - half_width)), last = int(floor(ball.centre.x + half_width));
  return ivec2(first, left < 0.0 ? 0 : min(last - first + 1, cells.count.x));
}

// The first cell and the end of a row's chord: of its part before the grid's seam, or after it.
uvec2 run_(Ball_ ball, ivec2 row, bool after_seam) {
  ivec2 chord = chord_(ball, row);
  ivec3 cell = ivec3(chord.x, row);
  cell += mix(ivec3(0), cells.count, lessThan(cell, ivec3(0)));
  cell -= mix(ivec3(0), cells.count, greaterThanEqual(cell, cells.count));
  ivec2 ends = cell.x + ivec2(0, chord.y) - (after_seam ? cells.count.x : 0);
  return cell_number(ivec3(0, cell.yz)) + uvec2(clamp(ends, 0, cells.count.x));
}

// A walk over the ball's rows, a range of candidates at a time. The lanes of a device wait for the
// one with the longest range, so a range joins two runs whose total varies little from lane to lane:
// a row and the one opposite, which is long when the first is short. On the seam, it joins the two
// parts of one row.
struct Search_ {
  float radius_squared;
  Ball_ ball;
  ivec2 row;
  int rows_left;
  uint next, end;   // the range
  uint join, jump;  // from `join` on, a candidate's slot is `jump` more than its place in the range
};

// The cells of the next two runs.
uvec4 take_runs_(inout Search_ search) {
  Ball_ ball = search.ball;
  bool alone = ball.on_seam || search.rows_left == 1;
  ivec2 opposite = ball.first.yz + ball.last.yz - search.row;
  uvec4 runs = uvec4(run_(ball, search.row, false), run_(ball, alone ? search.row : opposite, alone));
  search.rows_left -= alone ? 1 : 2;
  if (++search.row.x > ball.last.y) search.row = ivec2(ball.first.y, search.row.y + 1);
  return runs;
}

// Makes a range of two runs of slots. A sample's stride carries on from one range into the next.
void join_runs_(inout Search_ search, uvec2 one, uvec2 two) {
  search.next = one.x + (search.next - search.end);
  search.join = one.y;
  search.jump = two.x - one.y;
  search.end = two.y - search.jump;
}

Search_ search_within_(float radius) {
  radius = clamp(radius, 0.0, cells.reach);
  Ball_ ball = ball_of_(radius);
  ivec2 rows = ball.last.yz - ball.first.yz + 1;
  return Search_(radius * radius, ball, ball.first.yz, rows.x * rows.y, 0u, 0u, 0u, 0u);
}

#ifndef CROWD_LIMIT_
#define CROWD_LIMIT_ 0
#endif

// Past crowd_limit, a search takes every k-th candidate from a random start, which gives each the
// same chance.
void sample_among_(inout Search_ search, uint candidates) {
  uint most = uint(max(CROWD_LIMIT_, 1));
  neighbour_weight = max((candidates + most - 1u) / most, 1u);
  searcher_sampled_ = searcher_sampled_ || neighbour_weight > 1u;
  search.next = min(uint(random4_at(~0u).x * float(neighbour_weight)), neighbour_weight - 1u);
}

bool in_range_(Search_ search) { return search.next < search.end; }

uint take_slot_(inout Search_ search) {
  uint slot = search.next < search.join ? search.next : search.next + search.jump;
  search.next += neighbour_weight;
  return slot;
}
