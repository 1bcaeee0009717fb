#version 450
// canvas(pixel) = FUNCTION(the pixel's centre)

#include "model.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

void main() {
  ivec2 texel = ivec2(gl_GlobalInvocationID.xy), pixel = camera.corner_ + texel;
  if (any(greaterThanEqual(pixel, camera.end_))) return;
  imageStore(canvas, texel, vec4(FUNCTION(vec2(pixel) + 0.5), 0));
}
