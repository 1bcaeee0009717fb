#version 450
// The canvas as bytes: red, green, blue and 255 for each pixel.

layout(local_size_x = 16, local_size_y = 8) in;

layout(rgba16f) readonly uniform image2D canvas;
writeonly buffer pixels { uint words[]; };

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy), size = imageSize(canvas);
  if (any(greaterThanEqual(pixel, size))) return;
  words[pixel.y * size.x + pixel.x] = packUnorm4x8(vec4(imageLoad(canvas, pixel).rgb, 1));
}
