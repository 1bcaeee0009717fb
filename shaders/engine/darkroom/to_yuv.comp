#version 450
// The picture as the Y, U and V planes that WebP encodes: BT.601, limited range, with one U and V
// for each 2 x 2 pixels.
//   L = 0.299 R + 0.587 G + 0.114 B
//   Y = 16 + 219 L,  U = 128 + 224 (B - L) / 1.772,  V = 128 + 224 (R - L) / 1.402
// An invocation does 8 x 2 pixels, so that it writes whole words. Planes are padded to such blocks.

#include "engine/darkroom/develop.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

writeonly buffer pixels { uint words[]; };

const vec3 LUMA = vec3(0.299, 0.587, 0.114);

mat4x3 four_pixels(ivec2 first, ivec2 last_pixel) {
  mat4x3 colours;
  for (int i = 0; i < 4; ++i) colours[i] = developed(min(first + ivec2(i, 0), last_pixel)).rgb;
  return colours;
}

uint four_bytes(vec4 values) { return packUnorm4x8(values / 255.0); }

void main() {
  ivec2 block = ivec2(gl_GlobalInvocationID.xy), size = developed_size(), blocks = (size + ivec2(7, 1)) / ivec2(8, 2);
  if (any(greaterThanEqual(block, blocks))) return;

  mat4x3 means = mat4x3(0);
  for (int y = 0; y < 2; ++y) {
    for (int x = 0; x < 2; ++x) {
      mat4x3 colours = four_pixels(block * ivec2(8, 2) + ivec2(4 * x, y), size - 1);
      words[2 * ((2 * block.y + y) * blocks.x + block.x) + x] = four_bytes(16.0 + 219.0 * (LUMA * colours));
      means[2 * x] += 0.25 * (colours[0] + colours[1]);
      means[2 * x + 1] += 0.25 * (colours[2] + colours[3]);
    }
  }
  int plane = blocks.x * blocks.y, word = block.y * blocks.x + block.x;
  words[4 * plane + word] = four_bytes(128.0 + 224.0 / 1.772 * ((vec3(0, 0, 1) - LUMA) * means));
  words[5 * plane + word] = four_bytes(128.0 + 224.0 / 1.402 * ((vec3(1, 0, 0) - LUMA) * means));
}
