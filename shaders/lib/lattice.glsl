// A lattice gives each agent a cell of the world to itself. Cells are one unit wide.

#if DIMENSIONS == 2
#define Cell_ ivec2
#else
#define Cell_ ivec3
#endif

Cell_ lattice_size() { return Cell_(world_size); }

Cell_ cell_under(Point position) { return clamp(Cell_(floor(position)), Cell_(0), lattice_size() - 1); }

// NO_ID for a cell beyond a wall.
uint number_of_cell_(Cell_ cell) {
  Cell_ laps = Cell_(floor((Point(cell) + 0.5) / world_size));
  return place_number_(world_wraps() ? cell - laps * lattice_size() : cell, lattice_size());
}

// A walk over the box of cells around one. It meets no cell twice, however small a wrapping world is.
struct Around_ {
  Cell_ centre, first, last, next;
  bool more;
};

Around_ begin_around_(Point position, int radius) {
  Cell_ centre = cell_under(position), size = lattice_size(), reach = Cell_(max(radius, 0));
  Cell_ first = centre - min(reach, world_wraps() ? (size - 1) / 2 : centre);
  Cell_ last = centre + min(reach, world_wraps() ? size / 2 : size - 1 - centre);
  return Around_(centre, first, last, first, true);
}

// The number of the next cell, or NO_ID for the centre.
uint take_cell_(inout Around_ around) {
  Cell_ cell = around.next, size = lattice_size();
  bool carry = true;
  for (int axis = 0; axis < DIMENSIONS; ++axis) {
    around.next[axis] += int(carry);
    carry = around.next[axis] > around.last[axis];
    if (carry) around.next[axis] = around.first[axis];
  }
  around.more = !carry;
  Cell_ laps = Cell_(greaterThanEqual(cell, size)) - Cell_(lessThan(cell, Cell_(0)));
  return cell == around.centre ? NO_ID : place_number_(cell - laps * size, size);
}

#ifndef DRAWING
// By row: where each agent would go when the pass ends. See engine/lattice.comp.
ARRAY_uint(, lattice_wishes);
const uint STAYS_ = 0u, ANY_CELL_ = 1u, FIRST_CELL_ = 2u;

void move_to_empty_cell() { STORE(lattice_wishes, own_row_, ANY_CELL_); }

void move_to_cell(Cell_ cell) {
  uint number = number_of_cell_(cell);
  STORE(lattice_wishes, own_row_, number == NO_ID ? STAYS_ : FIRST_CELL_ + number);
}
#endif
