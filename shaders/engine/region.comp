#version 450
// With WITHIN, finds the pixels that the model's `Region WITHIN()` covers. Without, for each of them:
//   canvas(pixel) = FUNCTION(the pixel's centre, the region's item)

#include "model.glsl"

const ivec2 TILE = ivec2(16, 8);

buffer region {
  uvec3 region_groups;
  uint region_item;
  ivec2 region_corner, region_end;
};

#ifdef WITHIN
layout(local_size_x = 1) in;

void main() {
  Region found = WITHIN();
  ivec4 bounds = ball_bounds(found.centre, found.radius);
  region_groups = uvec3((bounds.zw - bounds.xy + TILE - 1) / TILE, 1);
  region_item = found.item;
  region_corner = bounds.xy;
  region_end = bounds.zw;
}
#else
layout(local_size_x = TILE.x, local_size_y = TILE.y) in;

void main() {
  ivec2 pixel = region_corner + ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, region_end))) return;
  imageStore(canvas, pixel - camera.corner_, vec4(FUNCTION(vec2(pixel) + 0.5, region_item), 0));
}
#endif
