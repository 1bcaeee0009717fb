// Faces. A pixel looks up the floxels on it in the grid `portraits`, and paints the front two.

const vec3 INK = vec3(0.04, 0.04, 0.08);

bool faces_are_drawn() { return look.size > 4.0 * camera.units_per_pixel; }

// Brighter with its score, and flashing white while dazed.
vec3 body_colour(Agent floxel) {
  float standing = sqrt(min(float(floxel.score) / float(TOP_SCORE), 1.0));
  vec3 colour = team_colour(floxel.species) * mix(0.6, 1.08, standing);
  return mix(colour, vec3(1), 0.13 * float(min(floxel.daze, 6u)));
}

// The signed distance to a rounded square, in tiles.
float distance_to_body(vec2 offset) {
  float rounding = 0.26 * look.size;
  return length(max(abs(offset) - 0.5 * look.size + rounding, 0.0)) - rounding;
}

// From 1 for open eyes down to a slit, for a few steps every few seconds.
float eye_opening(Agent floxel) {
  uint phase = step_number + (floxel.row * 0x9e3779b9u >> 25) & 127u;
  return clamp(abs(float(phase) - 3.0) / 2.0 - 0.4, 0.12, 1.0);
}

// Here p runs from -1 to 1 across the body. It looks where it is going. Hunters grin, prey smile
// less the lower their score, and the dazed gape.
vec3 with_features(vec3 colour, Agent floxel, vec2 p) {
  float scale = 0.5 * look.size, opening = eye_opening(floxel);
  vec2 gaze = limit(2.0 * floxel.velocity, 1.0);
  p -= 0.08 * gaze;

  vec2 eye = p - vec2(p.x < 0.0 ? -0.37 : 0.37, -0.2);
  float in_eye = coverage(scale * opening * (length(eye / vec2(1, opening)) - 0.3));
  float in_pupil = max(coverage(scale * (length(eye - 0.11 * gaze) - 0.17)), float(opening < 0.3));
  colour = mix(colour, mix(vec3(1), INK, in_pupil), in_eye);

  float cheer = team_notice(floxel.species).a == 1.0 ? 1.2 : mix(-1.0, 1.0, smoothstep(0.0, 30.0, float(floxel.score)));
  vec2 mouth = p - vec2(0, 0.46);
  float along = clamp(mouth.x, -0.3, 0.3);
  float lips = length(mouth - vec2(along, cheer * (0.05 - 1.3 * along * along))) - 0.065;
  return mix(colour, INK, 0.85 * coverage(scale * (floxel.daze > 0u ? length(mouth) - 0.2 : lips)));
}

vec3 with_face(vec3 under, Agent floxel, vec2 position) {
  vec2 offset = position - floxel.position, p = offset / (0.5 * look.size);
  float distance = distance_to_body(offset), detail = smoothstep(5.0, 10.0, look.size / camera.units_per_pixel);
  vec3 body = body_colour(floxel), face = body * (1.0 - 0.13 * p.y);
  face = mix(face, with_features(face, floxel, p), detail);
  face = mix(face, 0.3 * body, detail * coverage(-distance - 0.055 * look.size));
  return mix(under, face, coverage(distance));
}

// A floxel is at most one cell of `portraits` wide, so only the nearest four cells matter.
vec3 with_faces(vec3 colour, vec2 position) {
  ivec2 first = ivec2(floor(position * float(PORTRAIT_CELLS_PER_TILE) - 0.5)), last = portraits_size() / 2 - 1;
  uint rows = uint(params.agents);
  uvec2 front = uvec2(0);
  int corner = faces_are_drawn() ? 0 : 3, place = 0;
  do {
    ivec2 cell = clamp(first + ivec2(corner & 1, corner >> 1), ivec2(0), last);
    uint entry = portraits_at(portrait_texel(cell, place), 0u);
    vec2 centre = load_agent(min(entry - 1u, rows - 1u)).position;
    bool covers = entry <= rows && coverage(distance_to_body(position - centre)) > 0.0;
    if (covers && entry != front.x) front = uvec2(max(entry, front.x), max(min(entry, front.x), front.y));
    place = entry == 0u ? 0 : place + 1 & PORTRAITS_PER_CELL - 1;
    corner += int(place == 0);
  } while (corner < 4);

  for (front *= uint(faces_are_drawn()); front.x != 0u; front = uvec2(front.y == 0u ? 0u : front.x, 0)) {
    colour = with_face(colour, load_agent((front.y == 0u ? front.x : front.y) - 1u), position);
  }
  return colour;
}

// Whether its cell lists it, or is full of others that hide it. One of them is true, unless a client
// has moved the floxels since the last step.
bool is_in_portraits(Agent floxel) {
  ivec2 cell = portrait_cell_at(floxel.position);
  bool listed = false, full = true;
  for (int place = 0; place < PORTRAITS_PER_CELL; ++place) {
    uint row = portraits_at(portrait_texel(cell, place), 0u) - 1u;
    listed = listed || row == floxel.row;
    full = full && row < agent_count && portrait_cell_at(load_agent(min(row, agent_count - 1u)).position) == cell;
  }
  return listed || full;
}
