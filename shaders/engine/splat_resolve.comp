#version 450
// Lays the ink over the canvas. With w the summed weight on a pixel:
//   colour = ink.rgb / w, paling towards white as log w grows, so that crowds still show their density
//   canvas <- mix(canvas, colour, min(w, 1))
// The canvas's alpha is the share that shapes cover. Tints stand for values, and so do not pale.

#define ARGUMENTS uint tinted;
#include "prelude.glsl"
#include "lib/shapes.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

void resolve(ivec2 texel) {
  vec4 sums;
  for (int i = 0; i < 4; ++i) sums[i] = float(imageLoad(ink, ivec3(texel, i)).x);

  float weight = sums.a / ink_scale(), cover = min(weight, 1.0);
  float excess = OPAQUE(arguments.tinted) != 0u ? 0.0 : log2(max(weight / 1.5, 1.0));
  vec3 colour = mix(sums.rgb / sums.a, vec3(1), excess / (excess + 4.0));
#if DIMENSIONS == 2
  if (world_wraps()) cover *= world_coverage(plane_at_(vec2(texel + camera.corner_) + 0.5));
#endif
  imageStore(canvas, texel, mix(imageLoad(canvas, texel), vec4(colour, 1), cover));
}

// Most pixels have no ink, so each invocation first finds those in a short column that do.
void main() {
  ivec2 top = ivec2(gl_GlobalInvocationID.xy) * ivec2(1, COLUMN);
  uint inked = 0u;
  for (int i = 0; i < COLUMN; ++i) {
    ivec2 texel = top + ivec2(0, i);
    if (all(lessThan(texel, imageSize(ink).xy)) && imageLoad(ink, ivec3(texel, 3)).x != 0u) inked |= 1u << i;
  }
  for (; inked != 0u; inked &= inked - 1u) resolve(top + ivec2(0, findLSB(inked)));
}
