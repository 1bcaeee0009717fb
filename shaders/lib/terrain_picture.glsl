// Draws the masks `obstacles` and `food` over the picture so far: bevelled stone, and glowing beads.

// Both masks through a cubic B-spline, which rounds their outlines. Its columns are the level, and
// its slopes along x and y.
mat3x2 masks_at(vec2 place) {
  vec2 f = fract(place - 0.5), g = 1.0 - f;
  vec2 weights[4] = {g * g * g / 6.0, 2.0 / 3.0 - f * f * (1.0 - 0.5 * f), 2.0 / 3.0 - g * g * (1.0 - 0.5 * g), f * f * f / 6.0};
  vec2 slopes[4] = {-0.5 * g * g, f * (1.5 * f - 2.0), -g * (1.5 * g - 2.0), 0.5 * f * f};
  mat3x2 sum = mat3x2(0);
  for (int y = 0; y < 4; ++y) {
    for (int x = 0; x < 4; ++x) {
      ivec2 texel = clamp(ivec2(floor(place - 0.5)) + ivec2(x, y) - 1, ivec2(0), obstacles_size() - 1);
      sum += outerProduct(vec2(obstacles_at(texel), food_at(texel)),
                          vec3(weights[x].x * weights[y].y, slopes[x].x * weights[y].y, weights[x].x * slopes[y].y));
    }
  }
  return sum;
}

// A draw pass over pixels. Food inside a wall is red.
vec3 draw_terrain(vec2 pixel) {
  // Under a half, so that a lone texel still shows.
  const float OUTLINE = 0.36;
  vec2 position = world_at(pixel), per_unit = vec2(obstacles_size()) / world_size;
  mat3x2 masks = masks_at(position * per_unit);
  vec2 level = masks[0], facing_light = masks * vec3(0, 0.8, 1);
  float softness = min(0.4 * camera.units_per_pixel * per_unit.x, 0.3);
  vec2 cover = smoothstep(OUTLINE - softness, OUTLINE + softness, level) * world_coverage(position);

  vec3 stone = look.obstacle_colour * (1.0 + 0.8 * facing_light.x) + 0.1 * max(facing_light.x, 0.0);
  vec3 bead = look.food_colour * (0.6 + 0.4 * level.y + 0.35 * facing_light.y);
  vec3 ground = canvas_at(pixel) * (1.0 - 1.2 * min(level.y, OUTLINE));
  return mix(mix(ground, stone, cover.x), mix(bead, vec3(1, 0.15, 0.1), cover.x), cover.y);
}
