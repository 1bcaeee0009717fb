#version 450
// Blends the latest light into the exposure, which is a weighted mean over steps:
//   exposure <- mix(exposure, drawn_share marks(canvas) + light, share)
//   light    = counts per_count x the world's area in pixels / an agent's
// So the agents' light is their density, whatever the picture's size.

#define ARGUMENTS vec3 ground; float share; float drawn_share; float per_count; float width;
#include "prelude.glsl"
#include "engine/darkroom/exposure.glsl"
#include "engine/darkroom/light.glsl"
#include "engine/darkroom/srgb.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

// `arguments.ground` is the light of the ground that the model draws on. The canvas holds that to only
// 11 bits, and grading must not bring out the error.
vec4 marks_of(vec4 drawn) {
  vec3 colour = clamp(drawn.rgb, 0.0, 64.0), added = light_of_(colour) - arguments.ground;
  vec3 marked = step(arguments.ground / 400.0, abs(added));
#if ON_PAPER_
  // The more a pixel stands out from the ground, the more ink it gets. That is a dark shade of its hue.
  vec3 ground = colour_of_(arguments.ground), apart = marked * (min(colour, 1.0) - ground) / max(ground, 1.0 - ground);
  float amount = max(greatest_(abs(apart)), drawn.a);
  return vec4(1.0 - light_of_(clamp(1.0 - amount + 0.7 * (apart - least_(apart)), 0.0, 1.0)), 0);
#else
  return vec4(marked * added, drawn.a);
#endif
}

void main() {
  ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(texel, imageSize(exposure)))) return;
  vec4 latest = vec4(0);
#if DRAWN_
  latest = arguments.drawn_share * marks_of(imageLoad(canvas, texel));
#endif
#if LAYERS_ > 0
  vec3 counts = vec3(imageLoad(light_counts, ivec3(texel, 0)).x);
  for (int i = 1; i < LAYERS_; ++i) counts[i] = float(imageLoad(light_counts, ivec3(texel, i)).x);
  vec2 world_pixels = world_size.xy / camera.units_per_pixel;
  vec3 light = counts * (arguments.per_count * world_pixels.x * world_pixels.y / light_area_(arguments.width));
#if DIMENSIONS == 2
  if (world_wraps()) light *= world_coverage(plane_at_(vec2(texel + camera.corner_) + 0.5));
#endif
  latest.rgb += ON_PAPER_ == 1 ? light : light * (1.0 - arguments.ground);
#endif
  imageStore(exposure, texel, arguments.share * latest + (1.0 - arguments.share) * imageLoad(exposure, texel));
}
