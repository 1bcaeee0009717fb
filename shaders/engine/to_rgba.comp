#version 450
// A band of the canvas's rows as bytes: red, green, blue and 255 for each pixel.

layout(local_size_x = 16, local_size_y = 8) in;

layout(push_constant) uniform constants_block { layout(offset = 96) int first_row; };
layout(rgba16f) readonly uniform image2D canvas;
writeonly buffer pixels { uint words[]; };

void main() {
  ivec2 place = ivec2(gl_GlobalInvocationID.xy), size = imageSize(canvas);
  int index = place.y * size.x + place.x;
  if (place.x >= size.x || index >= words.length()) return;
  ivec2 pixel = min(place + ivec2(0, first_row), size - 1);
  words[index] = packUnorm4x8(vec4(imageLoad(canvas, pixel).rgb, 1));
}
