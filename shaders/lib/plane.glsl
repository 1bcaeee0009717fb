// The part of lib/picture.glsl that is for 2D models.

// From the world's axes to the picture's, and back.
vec2 rolled_(vec2 offset) { return vec2(dot(offset, camera.right.xy), dot(offset, camera.down.xy)); }
vec2 unrolled_(vec2 offset) { return offset.x * camera.right.xy + offset.y * camera.down.xy; }

// Unlike world_at(), it goes on beyond the edges of a world that repeats.
vec2 plane_at_(vec2 pixel) {
  return camera.centre.xy + unrolled_(pixel - 0.5 * vec2(camera.size)) * camera.units_per_pixel;
}

vec2 world_at(vec2 pixel) {
  vec2 position = plane_at_(pixel);
  return world_repeats_() ? world_origin + wrapped(position - world_origin) : position;
}

vec2 pixel_at(vec2 position) {
  return rolled_(position - camera.centre.xy) / camera.units_per_pixel + 0.5 * vec2(camera.size);
}

// How much of the pixel at this world position lies inside the world, from 0 to 1.
float world_coverage(vec2 position) {
  vec2 depth = min(position - world_origin, world_origin + world_size - position);
  return world_repeats_() ? 1.0 : clamp(min(depth.x, depth.y) / camera.units_per_pixel + 0.5, 0.0, 1.0);
}

float depth_of(vec2 position) { return 0.0; }
float units_per_pixel_at(vec2 position) { return camera.units_per_pixel; }

ivec4 ball_bounds(vec2 centre, float radius) {
  vec2 at = pixel_at(centre);
  float pixels = radius / camera.units_per_pixel;
  return radius > 0.0 ? pixels_between(at - pixels, at + pixels) : ivec4(0);
}

// The places where something must be drawn: once, unless the world wraps. Then it shows on the other
// side of an edge that it crosses, and in each copy of a world that repeats.
struct Copies_ {
  ivec2 first, count;  // in worlds
};

// For what lies within `reach` pixels of this one.
Copies_ copies_of_(vec2 pixel, float reach) {
  if (!world_wraps()) return Copies_(ivec2(0), ivec2(1));
  vec2 middle = world_origin + 0.5 * world_size, extent = 0.5 * world_size;
  if (world_repeats_()) {
    // Two pixels more, for soft edges.
    vec2 pixels = 0.5 * vec2(camera.end_ - camera.corner_) + 2.0;
    middle = plane_at_(0.5 * vec2(camera.corner_ + camera.end_));
    extent = (pixels.x * abs(camera.right.xy) + pixels.y * abs(camera.down.xy)) * camera.units_per_pixel;
  }
  extent += min(vec2(reach * camera.units_per_pixel), world_size);
  vec2 apart = middle - plane_at_(pixel);
  vec2 first = ceil((apart - extent) / world_size), last = floor((apart + extent) / world_size);
  // The limit is past any picture's need, and stops a position that is not finite.
  return Copies_(ivec2(first), clamp(ivec2(last - first) + 1, 0, 64));
}

int number_of_(Copies_ copies) { return copies.count.x * copies.count.y; }

// How many pixels one of them lies from the original. Floats divide faster than integers.
vec2 shift_of_(Copies_ copies, int index) {
  float row = floor((float(index) + 0.5) / float(copies.count.x));
  vec2 worlds = vec2(copies.first) + vec2(float(index) - row * float(copies.count.x), row);
  return rolled_(worlds * (world_size / camera.units_per_pixel));
}
