// What draw passes can use. Pixel (0, 0) is the top left corner of the picture. A large picture is
// drawn a tile at a time, and the canvas holds only that tile.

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
  ivec2 size; \
  ivec2 corner_, end_;   /* the tile's first pixel, and past its last */ \
  bool repeats_;         /* whether the world is repeated */ \
  bool plain_ground;
layout(std140) uniform camera_block { CAMERA_MEMBERS } camera;

// lavapipe 22.3 would compile a kernel anew at each dispatch for such a value, and keep every version.
bool world_repeats_() { return OPAQUE(int(camera.repeats_)) != 0; }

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
vec3 canvas_at(vec2 pixel) { return imageLoad(canvas, ivec2(pixel) - camera.corner_).rgb; }

// In a world that repeats, it blends across the edges.
vec4 halo_texel(vec2 at) {
  ivec2 last = imageSize(halo) - 1;
  vec2 margin = vec2(world_repeats_()), inside = clamp(at, -0.5 * margin, vec2(last) + 0.5 * margin), f = fract(inside);
  ivec2 low = ivec2(floor(inside)), high = low + 1;
  low = mix(low, last, lessThan(low, ivec2(0)));
  high = mix(high, world_repeats_() ? ivec2(0) : last, greaterThan(high, last));
  return mix(mix(imageLoad(halo, low), imageLoad(halo, ivec2(high.x, low.y)), f.x),
             mix(imageLoad(halo, ivec2(low.x, high.y)), imageLoad(halo, high), f.x), f.y);
}

// The light of the latest bloom pass, with uv from 0 to 1 across its source.
vec3 halo_at(vec2 uv) { return halo_texel(uv * vec2(imageSize(halo)) - 0.5).rgb; }

// Those of these pixels that are in the tile. xy is the first, and zw is past the last.
ivec4 within_tile_(vec4 bounds) { return ivec4(clamp(bounds, vec4(camera.corner_.xyxy), vec4(camera.end_.xyxy))); }

// The pixels that a box touches.
ivec4 pixels_between(vec2 low, vec2 high) { return within_tile_(vec4(floor(low), ceil(high))); }

#if DIMENSIONS == 2
#include "lib/plane.glsl"
#else
#include "lib/perspective.glsl"
#endif

// A plain ground for agents: the colour, darker towards the corners and outside a 2D world.
vec3 backdrop(vec2 pixel, vec3 colour) {
  if (OPAQUE(int(camera.plain_ground)) != 0) return colour;
  vec2 off_centre = pixel / vec2(camera.size) - 0.5;
  colour *= 1.15 - 0.9 * dot(off_centre, off_centre);
#if DIMENSIONS == 2
  if (!world_is_open()) colour *= mix(0.35, 1.0, world_coverage(plane_at_(pixel)));
#endif
  return colour;
}
