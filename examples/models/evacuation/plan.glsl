// The floor plan for when the user gives none: a row of rooms, a corridor, and a hall with pillars. It is drawn
// for 48 by 27 metres, and stretched over the world.

const vec2 PLAN_SIZE = vec2(48, 27);

bool in_box(vec2 p, vec2 centre, vec2 size) { return all(lessThan(abs(p - centre), 0.5 * size)); }

bool plan_has_exit(vec2 p, float outer_wall) {
  return in_box(p, vec2(0, 9.5), vec2(2.0 * outer_wall, 1.5)) || in_box(p, vec2(48, 19), vec2(2.0 * outer_wall, 1.5)) ||
         in_box(p, vec2(16, 27), vec2(1.5, 2.0 * outer_wall));
}

bool plan_has_inner_wall(vec2 p, float thickness) {
  vec2 in_row = vec2(mod(p.x + 1.0, 9.6) - 1.0, p.y);
  bool rooms = in_box(in_row, vec2(0, 4), vec2(thickness, 8)) ||
               (abs(p.y - 8.0) < 0.5 * thickness && abs(in_row.x - 4.8) > 0.625);
  bool corridor = abs(p.y - 11.0) < 0.5 * thickness && abs(p.x - 24.0) > 1.0 && abs(p.x - 40.0) > 1.0;
  bool pillars = length(mod(p - vec2(4, 13.5), vec2(8, 5.5)) - vec2(4, 2.75)) < 0.6 && in_box(p, vec2(24, 19), vec2(40, 9));
  return rooms || corridor || pillars;
}

// With the user's walls but no exits, or with texels too coarse for the plan's doors, the way out is over the
// edge of the world.
void build(ivec2 texel) {
  if (exits_given()) return;
  vec2 spacing = PLAN_SIZE / vec2(walls_size()), p = (vec2(texel) + 0.5) * spacing;
  float thickness = max(0.25, 1.01 * max(spacing.x, spacing.y));
  if (walls_given() || thickness > 1.2) {
    store_exits(texel, float(texel != clamp(texel, ivec2(1), exits_size() - 2)));
    return;
  }
  bool is_exit = plan_has_exit(p, 2.0 * thickness), indoors = in_box(p, 0.5 * PLAN_SIZE, PLAN_SIZE - 4.0 * thickness);
  store_exits(texel, float(is_exit));
  store_walls(texel, float(indoors ? plan_has_inner_wall(p, thickness) : !is_exit));
}
