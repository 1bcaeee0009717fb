#version 450
// Gathers the light that is to glow. With x the mean strength over the block of the exposure that t covers:
//   glow(t) = x |x| / (|x| + 1/2)
// so that faint light adds no haze.

#include "engine/darkroom/develop.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

void main() {
  ivec2 target = ivec2(gl_GlobalInvocationID.xy), size = imageSize(glow);
  if (any(greaterThanEqual(target, size))) return;
  ivec2 first = target * imageSize(exposure) / size, end = (target + 1) * imageSize(exposure) / size;
  vec3 sum = vec3(0);
  for (int y = first.y; y < end.y; ++y) {
    for (int x = first.x; x < end.x; ++x) sum += max(imageLoad(exposure, ivec2(x, y)).rgb, 0.0);
  }
  const float LARGEST_HALF = 65504.0;
  vec3 mean = strength_of(sum / float((end.x - first.x) * (end.y - first.y)));
  imageStore(glow, target, vec4(min(mean * greatest_(mean) / (greatest_(mean) + 0.5), LARGEST_HALF), 0));
}
