#version 450
// Lays the tinted agents over the rest of the picture, which turns dark grey so that only they have colour:
//   canvas <- overlay.rgb + (1 - overlay.a) brightest l / (l + half),  l = the canvas's lightness

layout(local_size_x = 16, local_size_y = 8) in;

layout(rgba16f) uniform image2D canvas;
layout(rgba16f) readonly uniform image2D overlay;

const float BRIGHTEST = 0.3, HALF = 0.35;

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, imageSize(canvas)))) return;
  float lightness = dot(clamp(imageLoad(canvas, pixel).rgb, 0.0, 1.0), vec3(0.3, 0.59, 0.11));
  vec4 agents = imageLoad(overlay, pixel);
  imageStore(canvas, pixel, vec4(agents.rgb + (1.0 - agents.a) * BRIGHTEST * lightness / (lightness + HALF), 1));
}
