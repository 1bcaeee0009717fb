// The trail map as a wet, lit gel. With T the trail, l the light and z towards the viewer:
//   C = sum of T_s colour_s,  D = mean of T_s
//   N = n(-bump dD/dx, -bump dD/dy, 1),  h = n(l + z)
//   c = background + C (0.3 + 0.7 max(N.l, 0)) + bloom halo
//       + specular max(N.h, 0)^shininess smoothstep(0.02, 0.15, D)

#include "lib/terrain_picture.glsl"

// Ink goes where there is light, so for paper a dark colour is first made pale.
vec3 species_light(vec3 colour) {
  return OPAQUE(look.medium) == MEDIUM_INK ? colour + 1.0 - max(colour.r, max(colour.g, colour.b)) : colour;
}

mat3 pigments = mat3(species_light(look.colour[0]), species_light(look.colour[1]), species_light(look.colour[2]));

vec3 pigment(vec3 trail) { return pigments * trail; }

// Only bright trail glows, and its glow levels off, so that the dark between the veins stays dark.
vec3 glow(vec4 trail) {
  vec3 colour = pigment(trail.rgb);
  return 0.3 * tone_map(colour, 0.4) * smoothstep(0.2, 1.5, max(colour.r, max(colour.g, colour.b)));
}

// T and the gradient of D from a quadratic B-spline, which stays smooth at any zoom.
vec3 surface(vec2 position, out vec2 gradient) {
  vec2 f = fract(position);
  vec2 weights[3] = {0.5 * (1.0 - f) * (1.0 - f), 0.5 + f * (1.0 - f), 0.5 * f * f};
  vec2 slopes[3] = {f - 1.0, 1.0 - 2.0 * f, f};
  ivec2 texels[3];
  for (int i = 0; i < 3; ++i) texels[i] = confine_texel(ivec2(floor(position)) + i - 1, trail_size());

  vec3 trail = vec3(0);
  gradient = vec2(0);
  for (int y = 0; y < 3; ++y) {
    for (int x = 0; x < 3; ++x) {
      vec3 value = trail_at(ivec2(texels[x].x, texels[y].y)).rgb;
      trail += weights[x].x * weights[y].y * value;
      gradient += vec2(slopes[x].x * weights[y].y, weights[x].x * slopes[y].y) * dot(value, vec3(1.0 / 3.0));
    }
  }
  return trail;
}

// The user's picture, or without one an evening sky.
vec4 tint_at(vec2 position) {
  ivec2 last = picture_size() - 1;
  vec2 at = clamp(position - 0.5, vec2(0), vec2(last)), f = fract(at), uv = position / world_size;
  ivec2 low = ivec2(at), high = min(low + 1, last);
  vec4 given = mix(mix(picture_at(low), picture_at(ivec2(high.x, low.y)), f.x),
                   mix(picture_at(ivec2(low.x, high.y)), picture_at(high), f.x), f.y);
  float from_sun = length((uv - vec2(0.5, 0.8)) * world_size) / world_size.y;
  vec3 sky = mix(vec3(1, 0.85, 0.4), vec3(1, 0.3, 0.1), smoothstep(0.1, 0.33, from_sun));
  sky = mix(sky, vec3(0.75, 0.1, 0.55), smoothstep(0.3, 0.6, from_sun));
  sky = mix(sky, vec3(0.1, 0.3, 1), smoothstep(0.5, 0.95, from_sun));
  return picture_given() ? given : vec4(sky, 1);
}

// The same light in the tint's colour. Where a picture is dark, so is the trail.
vec3 dyed(vec3 colour, vec4 tint) {
  return mix(colour, to_light(tint.rgb) * max(colour.r, max(colour.g, colour.b)), tint.a);
}

// With the thickness of the trail in the alpha.
vec4 lit_gel(vec2 position, vec4 tint) {
  vec2 gradient;
  vec3 trail = surface(position, gradient);
  vec3 normal = normalize(vec3(-look.bump * params.scale * gradient, 1));
  vec3 light = normalize(look.light * vec3(1, -1, 1));  // its y points up, the world's down
  float glint = pow(max(dot(normal, normalize(light + vec3(0, 0, 1))), 1e-6), look.shininess);
  float thickness = dot(trail, vec3(1));
  return vec4((tint.a > 0.0 ? dyed(pigment(trail), tint) : pigment(trail)) * (0.3 + 0.7 * max(dot(normal, light), 0.0)) +
                  look.specular * glint * smoothstep(0.02, 0.15, dot(trail, vec3(1.0 / 3.0))),
              thickness);
}

// A plain ground shows through the gel with its very colour, and any other is part of the gel's light.
// A tone curve that the user has chosen takes the place of ours.
vec3 on_ground(vec3 light, float thickness) {
  bool own_curve = OPAQUE(look.tone_curve) == TONE_CURVE_AUTO, plain = camera.plain_ground || !own_curve;
  if (!plain) light += look.background;
  float depth = look.exposure * max(thickness, 0.0);
  vec3 gel = own_curve ? tone_map(light, look.exposure) : look.exposure * light;
  return plain ? gel + look.background / (1.0 + depth * (1.0 + depth)) : gel;
}

// A pixel that covers several texels averages several samples, so a small picture looks like a
// large one scaled down.
vec3 shade_with(vec2 pixel, vec4 tint) {
  vec2 centre = world_at(pixel);
  float coverage = world_coverage(centre);
  int side = coverage > 0.0 ? clamp(int(camera.units_per_pixel + 0.5), 1, 8) : 0;
  vec3 halo = halo_at(centre / world_size);
  vec3 ambient = look.bloom * (tint.a > 0.0 ? dyed(halo, tint) : halo);
  vec3 sum = vec3(0);
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) {
      vec2 position = centre + ((vec2(x, y) + 0.5) / float(side) - 0.5) * camera.units_per_pixel;
      vec4 gel = lit_gel(position, tint);
      sum += on_ground(ambient + gel.rgb, gel.a);
    }
  }
  return mix((camera.plain_ground ? 1.0 : 0.5) * look.background, sum / float(max(side * side, 1)), coverage);
}

vec3 shade(vec2 pixel) { return shade_with(pixel, vec4(0)); }

vec3 shade_tinted(vec2 pixel) { return shade_with(pixel, tint_at(world_at(pixel))); }
