// A planet with its air, its rings and its halo of loneliness, in radii of the planet.

#include "materials.glsl"

const vec2 RING_SPAN = vec2(1.3, 2.15);

// Four numbers that the seed fixes for each planet.
vec4 traits_of(uint planet) { return unit_interval(pcg4d(uvec4(bits_of(spins[planet].yzw), planet))); }

// The innermost giant has rings.
bool has_rings(uint planet) { return type_of(planet) == GAS && planet < 4u; }

// Need, squeezed into 0..1.
float longing_of(uint planet) { return need_of(planet) / (need_of(planet) + 6.0); }
float halo_height(float longing) { return mix(0.25, 1.6, longing); }

// How far from its centre there is anything to draw.
float reach_of(uint planet) {
  return max(1.0 + halo_height(longing_of(planet)), has_rings(planet) ? RING_SPAN.y : 0.0);
}

struct Globe {
  uint planet, type;
  bool ringed;
  float longing;
  vec4 traits;
  vec3 to_sun, axis;
  mat3 to_own;  // from the world's axes to those that spin with it
};

Globe globe_of(uint planet) {
  vec4 spin = spins[planet];
  mat3 to_world = about_z(spin.z) * about_y(spin.x);
  return Globe(planet, type_of(planet), has_rings(planet), longing_of(planet), traits_of(planet),
               -unit(bodies[planet].xyz), to_world[1], transpose(to_world));
}

// The rings' colour and opacity at a distance from the centre. `blur` is a pixel's width.
vec4 ring_at(Globe globe, float away, float blur) {
  float across = (away - RING_SPAN.x) / (RING_SPAN.y - RING_SPAN.x);
  vec2 line = vec2(across, globe.traits.y);
  float fine = tiled_grain(line * vec2(1.3, 1)).x * (1.0 - smoothstep(0.005, 0.03, blur));
  float broad = tiled_grain(line * vec2(0.2, 1)).y;
  float soft = 0.01 + blur;
  float inside = smoothstep(0.0, 0.2, across) * (1.0 - smoothstep(1.0 - soft, 1.0, across)) *
                 smoothstep(0.02, 0.02 + soft, abs(across - 0.66));
  return vec4(to_light(vec3(0.76, 0.68, 0.57) + broad * vec3(0.3, 0.38, 0.42)),
              float(globe.ringed) * inside * clamp(0.65 + 0.8 * broad + 0.8 * fine, 0.0, 0.95));
}

// How far along a line the rings' plane is, or 0 if it is behind.
float range_to_rings(Globe globe, vec3 from, vec3 along) {
  float range = -dot(from, globe.axis) / dot(along, globe.axis);
  return range > 0.0 && range < 1e6 ? range : 0.0;
}

// Relief tilts the normal by the height's slope, taken over a texel or a pixel, whichever is wider.
vec3 surface_light(Globe globe, Sight sight) {
  uint row = globe.planet + 1u;
  vec3 n = sight.normal, east = unit(cross(globe.axis + 1e-4, n)), north = cross(n, east);
  float reach = max(0.6 * sight.footprint, 1.2 / float(look.detail));
  vec4 graininess = globe.type == GAS ? vec4(0.012, 0.05, 0, 0) : vec4(0.014, 0.06, 0.05, 0.06);
  vec4 here = fields_at(row, globe.to_own * n, sight.footprint, graininess);
  vec4 to_east = fields_at(row, globe.to_own * (n + reach * east), sight.footprint, graininess);
  vec4 to_north = fields_at(row, globe.to_own * (n + reach * north), sight.footprint, graininess);
  vec2 slope = (vec2(to_east.x, to_north.x) - here.x) / reach;
  vec4 fields = mix(here, (here + to_east + to_north) / 3.0, smoothstep(0.005, 0.02, sight.footprint));
  Material material = material_of(globe.type, fields, 1e-4 + 0.7 * sight.footprint * length(slope),
                                  abs(dot(n, globe.axis)), globe.traits);
  vec3 tilted = normalize(n - material.relief * (slope.x * east + slope.y * north));

  // Clouds drift over the ground, and shade it a little away from the sun.
  mat3 to_clouds = about_y(phase(7000u)) * globe.to_own;
  float cloudy = float(globe.type == OCEAN);
  float cloud = cloudy * smoothstep(0.02, 0.30, fields_at(row, to_clouds * n, sight.footprint, graininess).w);
  float shade = cloudy * smoothstep(0.0, 0.3, fields_at(row, cube_point(to_clouds * (n + 0.02 * globe.to_sun))).w);

  float height_of_sun = dot(n, globe.to_sun), day = smoothstep(-0.08, 0.12, height_of_sun);
  float ring_shade = ring_at(globe, length(n + range_to_rings(globe, n, globe.to_sun) * globe.to_sun), 0.03).a;
  vec3 sunlight = SUNLIGHT * day * (1.0 - 0.75 * ring_shade) *
                  mix(vec3(1.0, 0.6, 0.4), vec3(1), smoothstep(0.0, 0.3, height_of_sun));
  float mirrored = max(dot(tilted + 0.25 * here.z * east, normalize(globe.to_sun - sight.ray)), 0.0);
  float glint = material.gloss * (0.55 * pow(min(mirrored, 1.0), 160.0) + 0.05 * pow(min(mirrored, 1.0), 18.0));
  vec3 ground = to_light(material.colour) * (AMBIENT + 0.62 * sunlight * (1.0 - 0.6 * shade) *
                                                           max(dot(tilted, globe.to_sun) + 0.06, 0.0));
  ground += glint * sunlight * (1.0 - shade);
  return mix(ground, 0.85 * (AMBIENT + 0.62 * sunlight * max(height_of_sun + 0.1, 0.0)), 0.92 * cloud);
}

// Thickest at the limb, and brightest by day or with the sun right behind.
vec3 air_light(Globe globe, Sight sight) {
  float facing = max(-dot(sight.normal, sight.ray), 0.0), scale = 0.018 + 0.5 * sight.footprint;
  float thickness = sight.miss < 1.0 ? 0.03 + pow(1.0 - min(facing, 0.999), 3.5) : exp((1.0 - sight.miss) / scale);
  float backlit = pow(max(dot(sight.ray, globe.to_sun), 0.0), 6.0);
  float day = smoothstep(-0.25, 0.5, dot(sight.normal, globe.to_sun));
  return air_of(globe.type) * thickness * (0.03 + 0.8 * day + backlit);
}

// It grows, brightens and goes from violet to red with need, and ripples run out through it.
vec3 halo_light(Globe globe, Sight sight) {
  float longing = globe.longing;
  float out_by = max(sight.miss - 1.0, 0.0) / halo_height(longing);
  float ripple = pow(0.5 + 0.499 * sin(16.0 * out_by - phase(70u)), 6.0);
  float fade = max(1.0 - out_by, 0.0);
  vec3 colour = mix(vec3(0.30, 0.16, 1.0), vec3(1.0, 0.10, 0.22), longing);
  return look.halos * longing * towards_body(sight) * colour * fade * fade * (0.55 * fade * fade + 0.3 * ripple);
}

vec3 globe(vec2 pixel, uint planet) {
  vec4 body = bodies[planet];
  Globe globe = globe_of(planet);
  Sight sight = sight_of(body, pixel);
  hide_what_is_behind(sight, body.w, pixel);
  vec3 light = mix(canvas_at(pixel) + halo_light(globe, sight), surface_light(globe, sight), sight.cover);
  if (sight.range > 0.0) light += air_light(globe, sight);

  float range = range_to_rings(globe, sight.eye, sight.ray);
  vec3 on_ring = sight.eye + range * sight.ray;
  vec4 ring = ring_at(globe, length(on_ring), sight.footprint / max(abs(dot(sight.ray, globe.axis)), 0.1));
  float sunwards = min(dot(on_ring, globe.to_sun), 0.0);
  float lit = smoothstep(0.96, 1.04, length(on_ring - sunwards * globe.to_sun));
  float seen = range == 0.0 ? 0.0 : range < sight.range ? 1.0 : 1.0 - sight.cover;
  if (seen * ring.a > 0.5) occlude(ivec2(pixel), body.w * range * dot(sight.ray, camera.forward));
  return mix(light, ring.rgb * (AMBIENT + 0.42 * lit * SUNLIGHT), seen * ring.a);
}
