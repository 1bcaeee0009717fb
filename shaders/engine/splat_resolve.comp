#version 450
// Lays the ink over the canvas. With w the summed weight on a pixel:
//   colour = ink.rgb / w, paling towards white as log w grows, so that crowds still show their density
//   canvas <- mix(canvas, colour, min(w, 1))

#include "prelude.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, camera.size))) return;
  vec4 sums;
  for (int i = 0; i < 4; ++i) sums[i] = float(imageLoad(ink, ivec3(pixel, i)).x);
  if (sums.a == 0.0) return;

  float weight = sums.a / ink_scale(), cover = min(weight, 1.0);
  float excess = log2(max(weight / 1.5, 1.0));
  vec3 colour = mix(sums.rgb / sums.a, vec3(1), excess / (excess + 4.0));
#if DIMENSIONS == 2
  if (world_wraps()) cover *= world_coverage(world_at(vec2(pixel) + 0.5));
#endif
  imageStore(canvas, pixel, vec4(mix(canvas_at(vec2(pixel)), colour, cover), 1));
}
