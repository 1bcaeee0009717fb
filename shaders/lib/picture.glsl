// What draw passes can use. Pixel (0, 0) is the top left corner of the picture.

#include "lib/colour.glsl"

// Filled from engine::Lens.
#define CAMERA_MEMBERS \
  vec3 centre;           /* the world point in the middle of the picture */ \
  float units_per_pixel; /* at the centre's depth */ \
  vec3 right; \
  float distance;        /* from the eye to the centre, in 3D */ \
  vec3 down; \
  float zoom; \
  vec3 forward; \
  ivec2 size;
layout(std140) uniform camera_block { CAMERA_MEMBERS } camera;

// What the function `within` of a pass returns: the ball to draw, and a number to pass on to the
// pass's own function. With a radius of 0, nothing is drawn.
struct Region {
  Point centre;
  float radius;
  uint item;
};

// The body of a function that interpolates an image. The first texel's middle is 0.
#define RETURN_BILINEAR(image, at) \
  ivec2 last = imageSize(image) - 1; \
  vec2 inside = clamp(at, vec2(0), vec2(last)), f = fract(inside); \
  ivec2 low = ivec2(inside), high = min(low + 1, last); \
  return mix(mix(imageLoad(image, low), imageLoad(image, ivec2(high.x, low.y)), f.x), \
             mix(imageLoad(image, ivec2(low.x, high.y)), imageLoad(image, high), f.x), f.y);

layout(rgba16f) uniform image2D canvas;
layout(rgba16f) uniform image2D halo;

// What earlier passes drew. A pass over pixels may read only its own.
vec3 canvas_at(vec2 pixel) { return imageLoad(canvas, ivec2(pixel)).rgb; }

vec4 halo_texel(vec2 at) { RETURN_BILINEAR(halo, at) }

// The light of the latest bloom pass, with uv from 0 to 1 across its source.
vec3 halo_at(vec2 uv) { return halo_texel(uv * vec2(imageSize(halo)) - 0.5).rgb; }

// The pixels that a box touches: xy is the first, and zw is past the last.
ivec4 pixels_between(vec2 low, vec2 high) {
  return ivec4(clamp(vec4(floor(low), ceil(high)), vec4(0), vec4(camera.size, camera.size)));
}

#if DIMENSIONS == 2
vec2 world_at(vec2 pixel) {
  return camera.centre.xy + (pixel - 0.5 * vec2(camera.size)) * camera.units_per_pixel;
}

vec2 pixel_at(vec2 position) {
  return (position - camera.centre.xy) / camera.units_per_pixel + 0.5 * vec2(camera.size);
}

// How much of the pixel at this world position lies inside the world, from 0 to 1.
float world_coverage(vec2 position) {
  vec2 depth = min(position - world_origin, world_origin + world_size - position);
  return clamp(min(depth.x, depth.y) / camera.units_per_pixel + 0.5, 0.0, 1.0);
}

float depth_of(vec2 position) { return 0.0; }
float units_per_pixel_at(vec2 position) { return camera.units_per_pixel; }

ivec4 ball_bounds(vec2 centre, float radius) {
  return radius > 0.0 ? pixels_between(pixel_at(centre - radius), pixel_at(centre + radius)) : ivec4(0);
}
#else
#include "lib/perspective.glsl"
#endif

// A plain ground for agents: the colour, darker towards the corners and outside a 2D world.
vec3 backdrop(vec2 pixel, vec3 colour) {
  vec2 off_centre = pixel / vec2(camera.size) - 0.5;
  colour *= 1.15 - 0.9 * dot(off_centre, off_centre);
#if DIMENSIONS == 2
  if (!world_is_open()) colour *= mix(0.35, 1.0, world_coverage(world_at(pixel)));
#endif
  return colour;
}
