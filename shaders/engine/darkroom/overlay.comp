#version 450
// Lays the tinted agents over the rest of the picture, which fades towards the ground so that only they have colour:
//   canvas <- overlay.rgb + (1 - overlay.a) (ground + most l / (|l| + half)),  l = the lightness of canvas - ground

layout(local_size_x = 16, local_size_y = 8) in;

layout(push_constant) uniform constants_block { layout(offset = 96) vec3 ground; };
layout(rgba16f) uniform image2D canvas;
layout(rgba16f) readonly uniform image2D overlay;

const float MOST = 0.3, HALF = 0.35;

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, imageSize(canvas)))) return;
  float lightness = dot(clamp(imageLoad(canvas, pixel).rgb, 0.0, 1.0) - ground, vec3(0.3, 0.59, 0.11));
  vec4 agents = imageLoad(overlay, pixel);
  imageStore(canvas, pixel, agents + vec4((1.0 - agents.a) * (ground + MOST * lightness / (abs(lightness) + HALF)), 0));
}
