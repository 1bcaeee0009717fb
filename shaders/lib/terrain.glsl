// Food and obstacles, for models that find paths: seeded layouts, brushes and lines of sight.
//
// The model declares the masks `food` and `obstacles`, the tables `maze`, `sites` and `stroke`, the
// tools food, obstacle and erase, and the parameters used here. shaders/models/network has them all.

#include "lib/team.glsl"

vec2 texel_side() { return world_size / vec2(obstacles_size()); }
vec2 middle_of(ivec2 texel) { return (vec2(texel) + 0.5) * texel_side(); }
ivec2 texel_under(vec2 position) { return min(ivec2(position / texel_side()), obstacles_size() - 1); }

bool is_wall(ivec2 texel) { return obstacles_at(confine_texel(texel, obstacles_size())) > 0.5; }
bool is_food(ivec2 texel) { return food_at(texel) > 0.5 && obstacles_at(texel) <= 0.5; }

// Whether a line, in texels, meets no wall. It visits every texel on the way and never steps
// diagonally, so walls that touch only at their corners stop it too. `walls` false skips the walk.
bool is_clear(vec2 from, vec2 offset, bool walls) {
  ivec2 texel = ivec2(floor(from)), stride = ivec2(sign(offset));
  ivec2 left = walls ? abs(ivec2(floor(from + offset)) - texel) : ivec2(0);
  vec2 per_texel = 1.0 / max(abs(offset), 1e-9);
  vec2 next = mix(fract(from), 1.0 - fract(from), greaterThan(offset, vec2(0))) * per_texel;
  bool clear = true;
  while (clear && left != ivec2(0)) {
    ivec2 axis = left.y == 0 || (left.x > 0 && next.x < next.y) ? ivec2(1, 0) : ivec2(0, 1);
    texel += axis * stride;
    left -= axis;
    next += vec2(axis) * per_texel;
    clear = !is_wall(texel);
  }
  return clear;
}

// The maze: a depth-first spanning tree of square rooms, with `maze_loops` more doors.

const uint DOOR_RIGHT = 1u, DOOR_BELOW = 2u;
// The bits above the doors hold 1 + the side by which the carving entered the room.
const int ENTRY_SHIFT = 2;
const float WALL_SHARE = 0.25;

ivec2 room_count() {
  return max(ivec2(round(world_size * float(params.maze_rooms) / max(world_size.x, world_size.y))), 1);
}

bool is_room(ivec2 room) { return room == clamp(room, ivec2(0), room_count() - 1); }
int index_of_room(ivec2 room) { return is_room(room) ? room.y * room_count().x + room.x : 0; }

// Sides are numbered left, right, top, bottom, so side ^ 1 is the opposite one.
ivec2 next_room(ivec2 room, int side) {
  return room + (2 * (side & 1) - 1) * (side < 2 ? ivec2(1, 0) : ivec2(0, 1));
}

// Returns whether there was a wall.
bool open_door(ivec2 room, int side) {
  int keeper = index_of_room(min(room, next_room(room, side)));
  uint before = maze[keeper];
  maze[keeper] |= side < 2 ? DOOR_RIGHT : DOOR_BELOW;
  return maze[keeper] != before;
}

void carve_maze() {
  const int NO_SIDE = 4;
  ivec2 room = ivec2(random4().xy * vec2(room_count()));
  maze[index_of_room(room)] = uint(1 + NO_SIDE) << ENTRY_SHIFT;
  // Each room is entered once and left once.
  for (int move = 0; move < 2 * (room_count().x * room_count().y - 1); ++move) {
    vec4 draw = random4();
    float best = -1.0;
    int side = int(maze[index_of_room(room)] >> ENTRY_SHIFT) - 1;
    for (int i = 0; i < 4; ++i) {
      ivec2 other = next_room(room, i);
      if (!is_room(other) || maze[index_of_room(other)] >> ENTRY_SHIFT != 0u || draw[i] <= best) continue;
      best = draw[i];
      side = i;
    }
    if (best >= 0.0) {
      open_door(room, side);
      maze[index_of_room(next_room(room, side))] |= uint(1 + (side ^ 1)) << ENTRY_SHIFT;
    }
    room = next_room(room, side);
  }
  for (int tries = 0, doors = 0; doors < params.maze_loops && tries < 4096; ++tries) {
    vec4 u = random4();
    room = ivec2(u.xy * vec2(room_count()));
    int side = int(4.0 * u.z);
    if (is_room(next_room(room, side)) && open_door(room, side)) ++doors;
  }
}

bool in_maze_wall(vec2 position) {
  vec2 side = world_size / vec2(room_count());
  vec2 half_width = 0.5 * max(vec2(WALL_SHARE), 1.01 * texel_side() / side);
  vec2 place = position / side;
  bvec2 on_line = lessThan(abs(place - round(place)), half_width);
  ivec2 keeper = mix(ivec2(place), ivec2(round(place)) - 1, on_line);
  uint doors = is_room(keeper) ? maze[index_of_room(keeper)] : 0u;
  return all(on_line) || (any(on_line) && (doors & (on_line.x ? DOOR_RIGHT : DOOR_BELOW)) == 0u);
}

bool makes_maze() { return params.arrangement == ARRANGEMENT_MAZE && !obstacles_given(); }

int site_count() {
  if (food_given() || params.arrangement == ARRANGEMENT_NONE) return 0;
  return params.arrangement == ARRANGEMENT_MAZE ? 2 : params.food_points;
}

// Uniform, but out of walls, off the edges, and not so close together that two become one.
void scatter_sites() {
  const float MARGIN = 0.08;
  float spacing = 0.4 * sqrt(world_size.x * world_size.y / float(params.food_points));
  for (int i = 0; i < site_count(); ++i) {
    bool found = false;
    for (int tries = 0; tries < 32 && !found; ++tries) {
      vec2 site = mix(vec2(MARGIN), vec2(1.0 - MARGIN), random4().xy) * world_size;
      found = !is_wall(texel_under(site));
      for (int j = 0; j < i && found; ++j) found = distance(sites[j], site) >= spacing;
      sites[i] = site;
    }
  }
}

// A start pass, once.
void plan_terrain() {
  if (params.arrangement == ARRANGEMENT_MAZE) {
    carve_maze();
    sites[0] = 0.5 * world_size / vec2(room_count());
    sites[1] = world_size - sites[0];
  } else {
    scatter_sites();
  }
}

bool in_food_disc(ivec2 texel, vec2 centre) {
  return texel == texel_under(centre) || distance(middle_of(texel), centre) <= params.food_radius;
}

// The next start pass, over the texels.
void lay_terrain(ivec2 texel) {
  if (makes_maze()) store_obstacles(texel, float(in_maze_wall(middle_of(texel))));
  for (int i = 0; i < site_count(); ++i) {
    if (in_food_disc(texel, sites[i])) store_food(texel, 1.0);
  }
}

// A brush follows the pointer's path since the last step, so that a quick stroke leaves no gaps.
vec2 stroke_start() { return pointer.steps_held == 0u ? pointer.position : stroke[0]; }

float distance_from_stroke(vec2 position) {
  vec2 from = stroke_start(), path = pointer.position - from;
  float along = clamp(dot(position - from, path) / max(dot(path, path), 1e-9), 0.0, 1.0);
  return distance(position, from + along * path);
}

// The first column of a grid that a brush may touch in a row, and the one past the last. Painting by
// rows costs next to nothing while no brush is down.
ivec2 stroke_columns(bool down, uint row, float radius, ivec2 size) {
  vec2 per_unit = vec2(size) / world_size;
  vec2 low = floor((min(stroke_start(), pointer.position) - radius) * per_unit);
  vec2 high = ceil((max(stroke_start(), pointer.position) + radius) * per_unit);
  bool touched = down && float(row) >= low.y && float(row) < min(high.y, float(size.y));
  return touched ? ivec2(clamp(vec2(low.x, high.x), 0.0, float(size.x))) : ivec2(0);
}

// For each texel of a row of the terrain that is within `radius` of the stroke. A team shares them.
#define for_each_under_brush(texel, row, down, radius) \
  for (ivec2 span = stroke_columns(down, row, radius, obstacles_size()), \
       texel = ivec2(first_turn_(span.x), row); texel.x < span.y; texel.x += team_size_) \
    if (distance_from_stroke(middle_of(texel)) <= radius)

// For a step pass with an invocation or a team for each row.
void paint_terrain(uint row) {
  bool feeds = pointer.tool == TOOL_FOOD, builds = pointer.tool == TOOL_OBSTACLE;
  float radius = max(feeds ? params.food_radius : params.brush_radius, 0.51 * length(texel_side()));
  for_each_under_brush(texel, row, feeds || builds || pointer.tool == TOOL_ERASE, radius) {
    store_food(texel, float(feeds));
    store_obstacles(texel, float(builds));
  }
}

// Once, after every pass that paints.
void remember_stroke() { stroke[0] = pointer.position; }
