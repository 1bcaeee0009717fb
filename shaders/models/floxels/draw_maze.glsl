// The floor, the walls, and the overlays of each team's potential and flow.

const float WALL_HALF_WIDTH = 0.05;
const float WALL_OUTLINE = 0.016;
const vec2 SHADOW_OFFSET = vec2(0.035, 0.05);

// The signed distance to the walls, true up to half a tile. Each is two arms that grow from its ends.
float distance_to_walls(vec2 position) {
  vec2 corner = clamp(round(position), vec2(0), world_size), p = position - corner;
  vec4 grown = joints_at(ivec2(corner));
  vec4 along = vec4(-p.x, p.x, -p.y, p.y);
  vec4 past_end = along - clamp(along, vec4(0), 0.5 * grown);
  vec4 arms = sqrt(past_end * past_end + p.yyxx * p.yyxx) - WALL_HALF_WIDTH + 0.3 * max(1.0 - 4.0 * grown, 0.0);
  return min(min(arms.x, arms.y), min(arms.z, arms.w));
}

vec3 maze(vec2 pixel) {
  vec2 position = world_at(pixel);
  ivec2 tile = tile_of(position);
  float near = 1.0 - smoothstep(0.04, 0.12, camera.units_per_pixel);
  vec3 colour = backdrop(pixel, look.floor_colour);
  colour *= 1.0 + 0.07 * near * world_coverage(position) * float((tile.x ^ tile.y) & 1);
  colour *= 1.0 - 0.55 * near * (1.0 - smoothstep(-0.03, 0.13, distance_to_walls(position - SHADOW_OFFSET)));

  // From afar, walls thinner than a pixel fade, so that they do not outshine the crowd.
  float distance = distance_to_walls(position);
  colour = mix(colour, 0.25 * look.floor_colour, near * coverage(distance - WALL_OUTLINE));
  float roundness = mix(0.74, 1.0, smoothstep(0.0, WALL_HALF_WIDTH, -distance));
  return mix(colour, roundness * look.wall_colour, mix(0.45, 1.0, near) * coverage(distance));
}

// How much of a pixel shows the floor.
float floor_coverage(vec2 position) {
  return world_coverage(position) * coverage(WALL_OUTLINE - distance_to_walls(position));
}

// The potential between cell centres and its slope, never mixed across a wall.
vec3 potential_and_slope(vec2 position, uint team) {
  ivec2 tile = tile_of(position);
  ivec4 open = 1 - ivec4(walls_around(tile));
  ivec2 first = CELLS_PER_TILE * tile - open.xz, last = CELLS_PER_TILE * (tile + 1) - 1 + open.yw;
  vec2 at = position * float(CELLS_PER_TILE) - 0.5;
  ivec2 low = clamp(ivec2(floor(at)), first, last - 1);
  vec2 f = at - vec2(low);
  vec2 top = vec2(potential_at(low, team), potential_at(low + ivec2(1, 0), team));
  vec2 bottom = vec2(potential_at(low + ivec2(0, 1), team), potential_at(low + 1, team));
  vec2 sides = mix(top, bottom, f.y), rises = bottom - top;
  return vec3(mix(sides.x, sides.y, f.x), float(CELLS_PER_TILE) * vec2(sides.y - sides.x, mix(rises.x, rises.y, f.x)));
}

// Terraces that brighten uphill, which is the way that the team drifts. Where they would be too
// narrow to see, they give way to ones four times as high.
vec3 potentials(vec2 pixel) {
  vec2 position = world_at(pixel);
  vec3 colour = canvas_at(pixel);
  for (uint team = 0u; team < SPECIES; ++team) {
    vec3 field = potential_and_slope(clamp(position, vec2(0), world_last()), team);
    float rise_per_pixel = max(length(field.yz) * camera.units_per_pixel, 1e-9), light = 0.0;
    for (float height = 0.04; height < 3.0; height *= 4.0) {
      float terrace = fract(field.x / height), pixels = height / rise_per_pixel;
      float edge = clamp(1.0 - min(terrace, 1.0 - terrace) * pixels, 0.0, 1.0);
      light += mix(0.03, 0.06 * terrace + 0.2 * edge, smoothstep(3.0, 9.0, pixels));
    }
    if (look.show_potential[team]) colour += light * floor_coverage(position) * team_colour(team);
  }
  return colour;
}

// A lattice of darts that point downstream and are longer where the flow is faster.
vec3 flows(vec2 pixel) {
  const float LEAST_PIXELS = 14.0;
  vec2 position = world_at(pixel);
  float spacing = max(exp2(ceil(log2(LEAST_PIXELS * camera.units_per_pixel))), 1.0 / float(CELLS_PER_TILE));
  vec2 centre = spacing * (floor(position / spacing) + 0.5);
  vec3 colour = canvas_at(pixel);
  for (uint team = 0u; team < SPECIES; ++team) {
    vec2 velocity = params.mobility * gradient_at(cell_at(clamp(centre, vec2(0), world_last())), team);
    vec2 ahead = unit(velocity), offset = position - centre;
    float strength = sqrt(min(length(velocity) / params.max_speed, 1.0));
    float half_length = spacing * mix(0.14, 0.46, strength), along = dot(offset, ahead);
    float half_width = 0.2 * (half_length - along), aside = abs(dot(offset, vec2(-ahead.y, ahead.x)));
    float dart = coverage(max(aside - half_width, abs(along) - half_length)) * dot(ahead, ahead);
    float opacity = mix(0.3, 0.8, strength) * dart * floor_coverage(position);
    if (look.show_flow[team]) colour = mix(colour, team_colour(team), opacity);
  }
  return colour;
}
