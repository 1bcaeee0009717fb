// Tubes as lit veins. Poiseuille's law gives a tube of conductance D a radius that grows as D^(1/4).

#include "lib/terrain_picture.glsl"
#include "mesh.glsl"

vec2 texels_per_unit() { return vec2(nodes_size()) / world_size; }

vec3 colour_of(float girth) { return mix(look.thin_colour, look.colour, smoothstep(0.25, 0.75, girth)); }

vec3 glow(float conductance) {
  float girth = sqrt(sqrt(max(conductance, 0.0)));
  return 0.5 * colour_of(girth) * smoothstep(0.1, 0.7, girth);
}

vec3 shade(vec2 pixel) {
  vec2 position = world_at(pixel), place = position * texels_per_unit();
  float pixel_side = camera.units_per_pixel * texels_per_unit().x;
  // Of the tube that stands highest here: its height, its girth, and the way out from its axis.
  float height = -1e9, girth = 0.0, cover = 0.0;
  vec2 outwards = vec2(0);
  for (int n = 0; n < 12; ++n) {
    ivec2 node = ivec2(floor(place - vec2(0.5, 0))) + ivec2(n % 4 - 1, n / 4 - 1);
    vec4 girths = is_node(node) ? sqrt(sqrt(clamp(conductance_at(nearest_node(node)), 0.0, 1.0))) : vec4(0);
    vec2 from = place_of(node);
    for (int i = greatest(girths) > 0.06 ? 0 : 4; i < 4; ++i) {
      vec2 path = place_of(node + TUBES[i]) - from;
      vec2 offset = place - from - path * clamp(dot(place - from, path) / max(dot(path, path), 1e-6), 0.0, 1.0);
      float radius = 0.62 * look.thickness * girths[i], shown = smoothstep(0.06, 0.16, girths[i]);
      float depth = radius - length(offset);
      cover = max(cover, shown * clamp(depth / pixel_side + 0.5, 0.0, min(1.0, 2.0 * radius / pixel_side)));
      if (shown == 0.0 || depth <= height) continue;
      height = depth;
      girth = girths[i];
      outwards = limit(offset / radius, 1.0);
    }
  }
  vec3 normal = vec3(outwards, sqrt(max(1.0 - dot(outwards, outwards), 0.0)));
  const vec3 LIGHT = normalize(vec3(-0.5, -0.6, 0.7));
  float glint = pow(max(dot(normal, normalize(LIGHT + vec3(0, 0, 1))), 1e-6), 24.0);
  vec3 tube = colour_of(girth) * (0.5 + 0.6 * max(dot(normal, LIGHT), 0.0)) + 0.45 * glint * girth;
  vec3 ground = look.background + tone_map(look.bloom * halo_at(position / world_size), 1.0);
  return mix((camera.plain_ground ? 1.0 : 0.5) * look.background, mix(ground, tube, cover), world_coverage(position));
}

void draw_grain(Agent grain) {
  ivec2 node = nearest_node(ivec2(grain.position * texels_per_unit()));
  if (tubes_at(node) > 0.005) draw_ball(grain.position, 0.2 / texels_per_unit().x, mix(look.colour, vec3(1), 0.75));
}
