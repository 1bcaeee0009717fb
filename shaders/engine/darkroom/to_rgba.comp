#version 450
// A band of the picture's rows as red, green, blue and opacity, of 8 bits each, or with DEEP_ of 16.
// With TRANSPARENT_, a colour c on the ground g becomes the colour f with the opacity a, where
//   c = a f + (1 - a) g
// and a is the least that keeps f in range, or the share that shapes cover if that is more.

#include "engine/darkroom/develop.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

layout(push_constant) uniform constants_block { layout(offset = 96) int first_row; };
writeonly buffer pixels { uint words[]; };

#ifdef DEEP_
const int WORDS = 2;
const float LEVELS = 65535.0;
#else
const int WORDS = 1;
const float LEVELS = 255.0;
#endif

vec4 without_ground(vec4 colour) {
  vec3 ground = settings.ground_colour, apart = colour.rgb - ground;
  // The canvas holds even the ground to only 11 bits.
  apart *= step(max(ground / 1024.0, 0.5 / LEVELS), abs(apart));
  vec3 room = mix(ground, 1.0 - ground, greaterThan(apart, vec3(0)));
  float opacity = max(colour.a, greatest_(abs(apart) / max(room, 1e-6)));
  opacity = min(ceil(opacity * LEVELS - 0.01) / LEVELS, 1.0);
  return opacity > 0.0 ? vec4(ground + apart / opacity, opacity) : vec4(ground, 0);
}

// Less than half a level either way: it hides the bands of a smooth glow, and leaves the ground as it is.
float dither(ivec2 pixel) {
  uvec2 place = uvec2(pixel + settings.corner / settings.samples);
  return (float(place.x * 0xc13fa9a9u + place.y * 0x91e10da5u >> 24) - 127.5) / 280.0 / LEVELS;
}

void main() {
  ivec2 place = ivec2(gl_GlobalInvocationID.xy), size = developed_size();
  int index = (place.y * size.x + place.x) * WORDS;
  if (place.x >= size.x || index >= words.length()) return;
  ivec2 pixel = min(place + ivec2(0, first_row), size - 1);
#ifdef TRANSPARENT_
  vec4 colour = without_ground(developed(pixel));
#elif defined(EXPOSED_) && !defined(DEEP_)
  vec4 colour = vec4(developed(pixel).rgb + dither(pixel), 1);
#else
  vec4 colour = vec4(developed(pixel).rgb, 1);
#endif
#ifdef DEEP_
  words[index] = packUnorm2x16(colour.rg);
  words[index + 1] = packUnorm2x16(colour.ba);
#else
  words[index] = packUnorm4x8(colour);
#endif
}
