// Bakes the noise of every body into `terrain`, one cube map below another with the sun's first. It
// holds fields, not colours, so a coastline stays sharp when the camera comes closer than the texels.
//
//           x            y               z                 w
//   ocean   height       moisture        fine relief       cloud
//   gas     band         turbulence      storm             -
//   desert  height       tint            dunes             -
//   rock    height       tint            cracks            -
//   sun     hot regions  granules        filaments         spots

// What sets one type's noise apart. All types share one recipe, so a texel costs the same whichever
// of its branches a device takes.
struct Recipe {
  vec3 scale;
  float warp_scale, warp;
  float cell_scale, cell_warp;
  float gain;
};

const uint SUN = 4u;

Recipe recipe_for(uint type) {
  if (type == OCEAN) return Recipe(vec3(1.25), 2.2, 0.16, 1.0, 0.0, 0.56);
  if (type == GAS) return Recipe(7.0 * vec3(0.06, 0.8, 0.06), 5.0, 0.035, 2.2, 0.0, 0.55);
  if (type == DESERT) return Recipe(vec3(1.7), 1.7, 0.2, 6.0, 0.0, 0.55);
  if (type == ROCK) return Recipe(vec3(1.8), 6.0, 0.03, 3.2, 0.22, 0.58);
  return Recipe(vec3(3.0), 4.0, 0.16, 24.0, 0.0, 0.62);
}

// A bowl with a raised rim, for a distance in units of its radius.
float crater(float away) {
  return 0.45 * exp(-18.0 * (away - 1.0) * (away - 1.0)) - (1.0 - smoothstep(0.35, 1.0, away));
}

vec4 bake_terrain(ivec2 texel) {
  uint row = uint(texel.y / look.detail), seed = scrambled(random_key.x + row);
  uint type = row == 0u ? SUN : type_of(row - 1u);
  Recipe recipe = recipe_for(type);
  vec3 p = cube_direction(texel, look.detail);

  vec3 swirl = perlin3(recipe.warp_scale * p, seed + 10u);
  vec3 eddies = perlin3(3.1 * recipe.warp_scale * p + 1.4 * swirl, seed + 20u);
  vec3 warped = p + recipe.warp * (swirl + 0.4 * eddies);
  Worley cell = worley(recipe.cell_scale * (p + 0.012 * eddies), seed + 30u);
  warped += recipe.cell_warp * (1.0 - cell.nearest) * sin(5.0 * cell.point);
  vec2 major = fbm_and_ridges(recipe.scale * warped, 7, recipe.gain, seed + 40u);
  vec2 minor = fbm_and_ridges(vec3(2.2, 4.0, 2.2) * (p + 0.11 * swirl + 0.03 * eddies), 6, 0.6, seed + 50u);
  float streaks = perlin(vec3(9, 46, 16) * (p + 0.25 * (warped - p)), seed + 60u);
  float edge = cell.second - cell.nearest;

  if (type == OCEAN) {
    float height = major.x - 0.02;
    return vec4(height + 1.4 * max(height - 0.06, 0.0) * (major.y + 0.25), swirl.x + 0.5 * eddies.y, major.y, minor.x);
  }
  if (type == GAS) {
    float storm = 1.0 - smoothstep(0.1, 0.3, cell.nearest + 0.03 * eddies.x);
    return vec4(mix(major.x, 0.45 - 1.3 * cell.nearest, storm), minor.x + 0.25 * streaks, storm, 0);
  }
  if (type == DESERT) {
    float basin = 1.0 - smoothstep(-0.08, 0.03, major.x), dunes = 0.3 - abs(streaks);
    float mesas = 0.07 * smoothstep(0.08, 0.12, major.x) + 0.25 * max(major.y, 0.0) * (1.0 - basin);
    return vec4(mix(0.6 * major.x + mesas, -0.04 + 0.03 * dunes, basin), minor.x, basin * dunes, 0);
  }
  if (type == ROCK) {
    float cracks = 1.0 - smoothstep(0.0, 0.05, edge);
    return vec4(0.6 * major.x + 0.09 * crater(cell.nearest / 0.36) - 0.012 * cracks, minor.x, cracks, 0);
  }
  return vec4(major.x, min(1.6 * edge, 0.6) - 0.6 * cell.nearest + 0.1, major.y, minor.x);
}

// Fine noise, which stands in for the octaves that `terrain` has no room for.
vec4 bake_grain(ivec2 texel) {
  vec3 p = vec3(vec2(texel) / 14.0, 0.5);
  return vec4(fbm(p, 3, 0.6, 1u), fbm(p, 3, 0.6, 11u), fbm(p, 3, 0.6, 21u), fbm(p, 3, 0.6, 31u));
}

// The grain repeats, mirrored so that it has no seams.
vec4 tiled_grain(vec2 at) {
  return grain_at(abs(2.0 * fract(0.5 * at) - 1.0) * vec2(grain_size() - 1));
}

vec4 fields_at(uint row, CubePoint point) {
  return terrain_at(cube_texel(point, look.detail) + vec2(0, int(row) * look.detail));
}

// The fields of a row of `terrain` in a direction, with as much grain as a pixel that wide can show.
vec4 fields_at(uint row, vec3 direction, float footprint, vec4 graininess) {
  CubePoint point = cube_point(direction);
  float visible = 1.0 - smoothstep(0.003, 0.012, footprint);
  return fields_at(row, point) + visible * graininess * tiled_grain(4.0 * point.at);
}
