// The part of lib/picture.glsl that is for 3D models.

// What a function `target_NAME` returns: the ball that fits the picture at zoom 1, and the angle by
// which to turn the camera about the vertical, from +z towards +x.
struct Target {
  vec3 centre;
  float radius;
  float yaw;
};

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

vec3 eye_position() { return camera.centre - camera.distance * camera.forward; }

// The small angle between the rays of two neighbouring pixels.
float pixel_angle() { return camera.units_per_pixel / camera.distance; }

// The pixel shows the points eye_position() + depth ray_at(pixel).
vec3 ray_at(vec2 pixel) {
  vec2 slope = (pixel - 0.5 * vec2(camera.size)) * pixel_angle();
  return camera.forward + slope.x * camera.right + slope.y * camera.down;
}

// The pixels that a ball may cover. Along each axis of the picture, a ball at (x, z) from the eye
// lies between the slopes of its tangents:
//   (x t - z r) / (z t + x r)  and  (x t + z r) / (z t - x r),  t^2 = x^2 + z^2 - r^2
// A tangent that points behind the eye, or has none, leaves that side open.
ivec4 ball_bounds(vec3 centre, float r) {
  vec3 offset = centre - camera.centre;
  vec2 x = vec2(dot(offset, camera.right), dot(offset, camera.down));
  float z = depth_of(centre);
  if (!(r > 0.0 && z > -r)) return ivec4(0);
  vec2 t = sqrt(max(x * x + z * z - r * r, 0.0));
  vec4 across = vec4(x * t - z * r, x * t + z * r), ahead = vec4(z * t + x * r, z * t - x * r);
  bvec4 closed = greaterThan(min(ahead, t.xyxy), vec4(0));
  vec4 edges = mix(vec4(-1e9, -1e9, 1e9, 1e9), across / ahead / pixel_angle(), closed);
  return pixels_between(edges.xy + 0.5 * vec2(camera.size), edges.zw + 0.5 * vec2(camera.size));
}

// The complement of the bits of the nearest solid depth on each pixel. Each picture starts with none.
layout(r32ui) uniform uimage2D depths;

// Hides the shapes that later passes draw behind this depth.
void occlude(ivec2 pixel, float depth) { imageAtomicMax(depths, pixel - camera.corner_, ~bits_of(depth)); }

// The slack lets a surface pass its own depth, even if another kernel rounded that differently.
bool is_hidden(ivec2 pixel, float depth) {
  return ~bits_of(0.9999 * depth) < imageLoad(depths, pixel - camera.corner_).x;
}
