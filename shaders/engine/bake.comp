#version 450
// TEXTURE(texel) = FUNCTION(texel)

#include "model.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

void main() {
  ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(texel, imageSize(TEXTURE)))) return;
  imageStore(TEXTURE, texel, FUNCTION(texel));
}
