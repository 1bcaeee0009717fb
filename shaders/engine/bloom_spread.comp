#version 450
// One axis of a Gaussian blur:
//   to(t) = sum of w(i) from(t + i along) / sum of w(i),  w(i) = exp(-i^2 / 2 sigma^2)

#define ARGUMENTS ivec2 along; float sigma;
#include "prelude.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

layout(rgba16f) readonly uniform image2D from;
layout(rgba16f) writeonly uniform image2D to;

// The darkroom's glow ends with the picture, whatever the world's edges are.
ivec2 inside(ivec2 texel, ivec2 size) {
#ifdef GLOW_
  return clamp(texel, ivec2(0), size - 1);
#else
  return confine_texel(texel, size);
#endif
}

void main() {
  ivec2 texel = ivec2(gl_GlobalInvocationID.xy), size = imageSize(to);
  if (any(greaterThanEqual(texel, size))) return;
  int reach = int(ceil(3.0 * arguments.sigma));
  vec4 sum = vec4(0);
  for (int i = -reach; i <= reach; ++i) {
    float weight = exp(-0.5 * float(i * i) / (arguments.sigma * arguments.sigma));
    sum += weight * vec4(imageLoad(from, inside(texel + i * arguments.along, size)).rgb, 1);
  }
  imageStore(to, texel, sum / sum.w);
}
