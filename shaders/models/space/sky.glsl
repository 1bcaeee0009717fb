// What lies behind everything: baked nebulae and stars, the sun's far glow, and the orbits' lines.

const int STAR_CELLS = 160;  // along a face of the cube
const float ORBIT_MAP_RADIUS = 56.0;

// The plane of the galaxy, set at a slant behind the default view.
float off_galaxy(vec3 direction) { return dot(direction, normalize(vec3(0.55, -0.80, 0.02))); }

vec4 bake_nebulae(ivec2 texel) {
  uint seed = random_key.x;
  vec3 p = cube_direction(texel, nebulae_size().y);
  vec3 swirl = perlin3(3.0 * p, seed), warped = p + 0.09 * swirl;
  vec2 gas = fbm_and_ridges(3.4 * warped, 7, 0.6, seed + 10u);
  float dust = fbm(6.0 * warped, 6, 0.62, seed + 20u);
  float off = off_galaxy(warped) + 0.25 * gas.x, band = exp(-22.0 * off * off);

  vec3 hue = mix(vec3(0.05, 0.26, 0.50), vec3(0.46, 0.09, 0.36), smoothstep(-0.35, 0.35, swirl.z + 0.8 * dust));
  float density = smoothstep(-0.25, 0.55, gas.x + 0.22 * band);
  vec3 light = hue * density * density * (0.5 + 2.5 * max(gas.y + 0.12, 0.0));
  light += band * vec3(0.16, 0.13, 0.17) * density;
  light *= 1.0 - 0.9 * smoothstep(-0.05, 0.25, dust) * (0.4 + 0.6 * band);
  return vec4(0.16 * light + vec3(0.0035, 0.0045, 0.011), 0);
}

// One star to a cell: its place in the cell, its brightness, and its warmth.
vec4 bake_stars(ivec2 texel) {
  vec4 u = unit_interval(pcg4d(uvec4(random_key, texel)));
  float off = off_galaxy(cube_direction(texel, STAR_CELLS));
  float rarity = u.z / (0.06 + 0.14 * exp(-22.0 * off * off));
  float brightness = rarity < 1.0 ? min(0.03 * pow(rarity + 1e-5, -0.95), 9.0) : 0.0;
  return vec4(mix(vec2(0.3), vec2(0.7), u.xy), brightness, u.w);
}

// For each distance from the sun, how much farther out the nearest orbit lies.
vec4 bake_orbit_map(ivec2 texel) {
  float from_sun = float(texel.x) * ORBIT_MAP_RADIUS / float(orbit_map_size().x), gap = 1e3;
  for (uint planet = 0u; planet < planet_count(); ++planet) {
    if (abs(orbits[planet].x - from_sun) < abs(gap)) gap = orbits[planet].x - from_sun;
  }
  return vec4(gap);
}

// Light falls off exponentially with the angle to the star, over about a pixel at any resolution.
vec3 starlight(CubePoint point) {
  vec2 at = min(point.at, 0.99999) * float(STAR_CELLS);
  vec4 star = stars_at(ivec2(at) + ivec2(point.face * STAR_CELLS, 0));
  float cells_per_pixel = 0.62 * float(STAR_CELLS) * pixel_angle();
  float away = distance(fract(at), star.xy), width = clamp(0.42 * cells_per_pixel, 0.016, 0.06);
  float falloff = exp(-away / width) * (1.0 - smoothstep(0.15, 0.3, away));
  return 3.0 * star.z * falloff * mix(vec3(0.62, 0.76, 1.0), vec3(1.0, 0.78, 0.55), star.w);
}

// The ray meets the plane y = 0 at a distance rho from the sun. Dividing the gap to the nearest orbit
// by the change of rho across a pixel keeps each line one pixel wide.
float orbit_lines(vec3 eye, vec3 ray) {
  float depth = -eye.y / ray.y;
  vec3 hit = eye + depth * ray;
  float rho = length(hit);
  if (!(depth > 0.0 && rho > 1.0 && rho < ORBIT_MAP_RADIUS)) return 0.0;
  float spacing = ORBIT_MAP_RADIUS / float(orbit_map_size().x), texel = floor(rho / spacing);
  float gap = orbit_map_at(ivec2(texel, 0)).x - (rho - texel * spacing);
  vec3 slope = (hit - vec3(0, dot(ray, hit) / ray.y, 0)) / rho;
  float per_pixel = depth * pixel_angle() * length(vec2(dot(slope, camera.right), dot(slope, camera.down)));
  float from_afar = smoothstep(12.0, 50.0, camera.distance);
  return from_afar * max(1.0 - abs(gap) / per_pixel, 0.0) * (1.0 - smoothstep(0.6, 2.0, per_pixel));
}

vec3 sky(vec2 pixel) {
  vec3 ray = ray_at(pixel);
  CubePoint point = cube_point(ray);
  vec3 light = look.nebulae * nebulae_at(cube_texel(point, nebulae_size().y)).rgb + look.stars * starlight(point);
  Sight sight = sight_of(vec4(0, 0, 0, SUN_RADIUS), pixel);
  float miss = max(sight.miss, 1.0);
  light += vec3(0.42, 0.17, 0.06) * smoothstep(2.0, 20.0, length(sight.eye)) / (miss * miss * sqrt(miss));
  return light + float(look.show_orbits) * vec3(0.020, 0.028, 0.045) * orbit_lines(eye_position(), ray);
}
