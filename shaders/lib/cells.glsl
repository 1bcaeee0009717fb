// The grid that agents are sorted into. It is a torus of cells.count cells, numbered along x first.


vec3 as_vec3(vec2 v) { return vec3(v, 0); }
vec3 as_vec3(vec3 v) { return v; }

// A position in units of cells, wound into the grid. Several kernels must agree on it to the last bit, so
// no compiler may fuse or reorder the arithmetic.
vec3 cell_space(Point position) {
  vec3 count = vec3(cells.count);
  // Half a turn keeps the grid's seams away from the middle of a centred world.
  vec3 turn = world_origin == Point(0) ? vec3(0) : 0.5 * count;
  precise vec3 unwound = as_vec3(position) * cells.per_unit + turn;
  precise vec3 wound = unwound - count * floor(unwound / count);
  return clamp(wound, vec3(0), count);
}

uint cell_number(ivec3 cell) { return uint((cell.z * cells.count.y + cell.y) * cells.count.x + cell.x); }

uint cell_of(Point position) {
  return cell_number(clamp(ivec3(cell_space(position)), ivec3(0), cells.count - 1));
}
