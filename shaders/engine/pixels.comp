#version 450
// canvas(pixel) = FUNCTION(the pixel's centre)

#include "model.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, camera.size))) return;
  imageStore(canvas, pixel, vec4(FUNCTION(vec2(pixel) + 0.5), 1));
}
