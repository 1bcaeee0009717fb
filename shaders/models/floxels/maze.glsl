// The maze: a depth-first spanning tree with every dead end opened. It is carved into the grid
// `plan`, and the grid `walls` then follows that edge by edge.
//
// Carving is serial, so a large maze is cut into districts, with one invocation for each and doors
// between them.

const ivec2 LARGEST_DISTRICT = ivec2(24, 16);
const float DOOR_CHANCE = 0.4;

// In `plan`, the bits above the walls hold 1 + the side by which the carving entered the tile.
const int ENTRY_SHIFT = 2;
const uint BOTH_WALLS = WALL_RIGHT | WALL_BELOW;

// Sides are numbered left, right, top, bottom, so side ^ 1 is the opposite one.
ivec2 beyond(ivec2 tile, int side) { return tile + (2 * (side & 1) - 1) * (side < 2 ? ivec2(1, 0) : ivec2(0, 1)); }
ivec2 keeper_of_wall(ivec2 tile, int side) { return min(tile, beyond(tile, side)); }
uint bit_of_wall(int side) { return side < 2 ? WALL_RIGHT : WALL_BELOW; }

uint planned(ivec2 tile) { return plan_at(clamp(tile, ivec2(0), tile_count() - 1), 0u); }
void set_plan(ivec2 tile, uint bits) { imageStore(grid_plan, ivec3(tile, 0), uvec4(bits)); }
void set_walls(ivec2 tile, uint bits) { imageStore(grid_walls, ivec3(tile, 0), uvec4(bits)); }

void open_in_plan(ivec2 tile, int side) {
  ivec2 keeper = keeper_of_wall(tile, side);
  set_plan(keeper, planned(keeper) & ~bit_of_wall(side));
}

struct District {
  ivec2 first, last;
};

District district_of(ivec2 tile) {
  ivec2 tiles = tile_count(), districts = (tiles + LARGEST_DISTRICT - 1) / LARGEST_DISTRICT;
  ivec2 number = ((tile + 1) * districts - 1) / tiles;
  return District(number * tiles / districts, (number + 1) * tiles / districts - 1);
}

bool holds(District district, ivec2 tile) { return tile == clamp(tile, district.first, district.last); }

// Sets of sides are bit masks.
int any_side_among(uint sides) {
  for (int skipped = int(random() * float(bitCount(sides))); skipped > 0; --skipped) sides &= sides - 1u;
  return findLSB(sides);
}

uint inner_sides(District district, ivec2 tile) {
  uint sides = 0u;
  for (int side = 0; side < 4; ++side) sides |= uint(holds(district, beyond(tile, side))) << side;
  return sides;
}

uint open_sides(District district, ivec2 tile) {
  uint sides = 0u;
  for (int side = 0; side < 4; ++side) {
    sides |= uint((planned(keeper_of_wall(tile, side)) & bit_of_wall(side)) == 0u) << side;
  }
  return sides & inner_sides(district, tile);
}

// Each tile remembers the way back, which stands in for a stack.
void carve_tree(District district) {
  const int NO_SIDE = 4;
  ivec2 tile = district.first + ivec2(random4().xy * vec2(district.last - district.first + 1));
  set_plan(tile, BOTH_WALLS | uint(1 + NO_SIDE) << ENTRY_SHIFT);
  for (;;) {
    uint fresh = 0u;
    for (int side = 0; side < 4; ++side) fresh |= uint(planned(beyond(tile, side)) >> ENTRY_SHIFT == 0u) << side;
    fresh &= inner_sides(district, tile);
    int side = fresh != 0u ? any_side_among(fresh) : int(planned(tile) >> ENTRY_SHIFT) - 1;
    if (side == NO_SIDE) break;
    tile = beyond(tile, side);
    if (fresh == 0u) continue;
    set_plan(tile, BOTH_WALLS | uint(1 + (side ^ 1)) << ENTRY_SHIFT);
    open_in_plan(tile, side ^ 1);
  }
}

// Opening into another dead end cures two with one loop, which keeps the corridors long.
void open_if_dead_end(District district, ivec2 tile) {
  uint open = open_sides(district, tile), closed = inner_sides(district, tile) & ~open, best = 0u;
  if (bitCount(open) != 1) return;
  for (int side = 0; side < 4; ++side) best |= uint(bitCount(open_sides(district, beyond(tile, side))) == 1) << side;
  open_in_plan(tile, any_side_among((best & closed) != 0u ? best & closed : closed));
}

// A district makes the doors on its right and at its bottom, and always one in the middle of each.
void maybe_open_doors(District district, ivec2 tile) {
  ivec2 middle = (district.first + district.last) / 2;
  vec4 draws = random4();
  bvec2 on_border = equal(tile, district.last), on_rim = equal(tile, tile_count() - 1);
  if (on_border.x && !on_rim.x && (tile.y == middle.y || draws.x < DOOR_CHANCE)) open_in_plan(tile, 1);
  if (on_border.y && !on_rim.y && (tile.x == middle.x || draws.y < DOOR_CHANCE)) open_in_plan(tile, 3);
}

#define for_each_tile_in(district, tile) \
  for (ivec2 tile = district.first; tile.y <= district.last.y; \
       tile = tile.x < district.last.x ? tile + ivec2(1, 0) : ivec2(district.first.x, tile.y + 1))

void carve(ivec2 corner) {
  District district = district_of(corner);
  if (round_age != 0u || corner != district.first) return;
  for_each_tile_in(district, tile) set_plan(tile, BOTH_WALLS);
  carve_tree(district);
  for_each_tile_in(district, tile) open_if_dead_end(district, tile);
  for_each_tile_in(district, tile) maybe_open_doors(district, tile);
}

// With n steps left each edge follows the plan with chance 1 / n, which spreads the flips evenly.
void morph(ivec2 tile) {
  if (morph_left == 0u) return;
  vec2 draws = random4().xy * float(morph_left);
  uint due = (draws.x < 1.0 ? WALL_RIGHT : 0u) | (draws.y < 1.0 ? WALL_BELOW : 0u);
  set_walls(tile, (walls_at(tile, 0u) & ~due) | (planned(tile) & due));
}

// The wall tool. A press flips the nearest edge, and dragging does the same to those that it passes
// near the middle of. Near a corner it could not tell which edge is meant.
void edit_wall() {
  if (pointer.tool != TOOL_WALL) return;
  ivec2 tile = tile_of(pointer.position);
  vec2 offset = fract(pointer.position) - 0.5, reach = abs(offset);
  int side = reach.x > reach.y ? int(offset.x > 0.0) : 2 + int(offset.y > 0.0);
  bool pressed = pointer.steps_held == 0u;
  if (pressed) building = uint(!wall_between(tile, beyond(tile, side)));
  bool aimed = pressed || (max(reach.x, reach.y) > 0.3 && min(reach.x, reach.y) < 0.25);
  if (!aimed || !is_tile(tile) || !is_tile(beyond(tile, side))) return;

  ivec2 keeper = keeper_of_wall(tile, side);
  uint bit = bit_of_wall(side);
  set_walls(keeper, (walls_at(keeper, 0u) & ~bit) | building * bit);
  set_plan(keeper, (planned(keeper) & ~bit) | building * bit);
}

// For the picture: walls grow out of the corners, and shrink back into them.
void grow_walls(ivec2 corner) {
  float pace = starting == 1u ? 1.0 : 0.2;
  vec4 grown = joints_at(corner);
  imageStore(grid_joints, corner, grown + clamp(vec4(walls_from_corner(corner)) - grown, -pace, pace));
}

// Moves in x and then in y, by less than a tile each, and drops a part that would cross a wall.
vec2 slide(vec2 position, vec2 by) {
  vec2 across = position + vec2(by.x, 0);
  if (!wall_between(tile_of(position), tile_of(across))) position = across;
  vec2 down = position + vec2(0, by.y);
  return wall_between(tile_of(position), tile_of(down)) ? position : down;
}

// Whether there is a way from a tile to one that it touches, going in x first.
bool open_via_x(ivec2 from, ivec2 to) {
  ivec2 turn = ivec2(to.x, from.y);
  return !wall_between(from, turn) && !wall_between(turn, to);
}
