#version 450
// halo(t) = mean of FUNCTION(texel) over the block of the source that t covers

#include "model.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

#ifdef GRID
ivec2 source_size() { return grid_size(GRID); }
vec3 light_at(ivec2 texel) { return FUNCTION(TYPE(imageLoad(GRID, texel))); }
#else
ivec2 source_size() { return camera.size; }
vec3 light_at(ivec2 pixel) { return FUNCTION(imageLoad(canvas, pixel).rgb); }
#endif

void main() {
  ivec2 target = ivec2(gl_GlobalInvocationID.xy), size = imageSize(halo);
  if (any(greaterThanEqual(target, size))) return;
  ivec2 first = target * source_size() / size, end = (target + 1) * source_size() / size;
  vec3 sum = vec3(0);
  for (int y = first.y; y < end.y; ++y) {
    for (int x = first.x; x < end.x; ++x) sum += light_at(ivec2(x, y));
  }
  const float LARGEST_HALF = 65504.0;
  vec3 mean = sum / float((end.x - first.x) * (end.y - first.y));
  imageStore(halo, target, vec4(min(mean, LARGEST_HALF), 0));
}
