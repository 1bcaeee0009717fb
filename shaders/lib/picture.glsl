// What draw passes can use. Pixel (0, 0) is the top left corner of the picture.

#include "lib/colour.glsl"

// Filled from engine::Lens.
layout(std140) uniform camera_block {
  vec3 centre;            // the world point in the middle of the picture
  float units_per_pixel;  // at the centre's depth
  vec3 right;
  float distance;         // from the eye to the centre, in 3D
  vec3 down;
  float zoom;
  vec3 forward;
  ivec2 size;
} camera;

layout(rgba16f) uniform image2D canvas;
layout(rgba16f) uniform image2D halo;

// What earlier passes drew. A pass over pixels may read only its own.
vec3 canvas_at(vec2 pixel) { return imageLoad(canvas, ivec2(pixel)).rgb; }

// The light of the latest bloom pass, with uv from 0 to 1 across its source.
vec3 halo_at(vec2 uv) {
  ivec2 last = imageSize(halo) - 1;
  vec2 at = clamp(uv * vec2(last + 1) - 0.5, vec2(0), vec2(last));
  ivec2 low = ivec2(at), high = min(low + 1, last);
  vec2 f = at - vec2(low);
  return mix(mix(imageLoad(halo, low), imageLoad(halo, ivec2(high.x, low.y)), f.x),
             mix(imageLoad(halo, ivec2(low.x, high.y)), imageLoad(halo, high), f.x), f.y).rgb;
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
#else
// The distance in front of the eye.
float depth_of(vec3 position) { return camera.distance + dot(position - camera.centre, camera.forward); }

float units_per_pixel_at(vec3 position) {
  return camera.units_per_pixel * max(depth_of(position) / camera.distance, 1e-6);
}

vec2 pixel_at(vec3 position) {
  vec3 offset = position - camera.centre;
  return vec2(dot(offset, camera.right), dot(offset, camera.down)) / units_per_pixel_at(position) +
         0.5 * vec2(camera.size);
}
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
