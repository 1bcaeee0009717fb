// What the sun's and the planets' pixels have in common: where a line of sight meets a sphere.

const vec3 SUNLIGHT = vec3(1.75, 1.6, 1.4);
// Starlight, far stronger than in life, so that a night side still has a shape.
const vec3 AMBIENT = vec3(0.030, 0.038, 0.065);

// Lengths are in radii of the body, and positions from its centre.
struct Sight {
  vec3 eye, ray;
  vec3 closest;     // the line's nearest point to the centre
  float miss;       // that point's distance from the centre
  float footprint;  // the width of a pixel there
  float cover;      // the share of the pixel that the body covers
  float range;      // from the eye to the surface, or to the closest point
  vec3 normal;      // there
};

Sight sight_of(vec4 body, vec2 pixel) {
  Sight sight;
  sight.eye = (eye_position() - body.xyz) / body.w;
  sight.ray = normalize(ray_at(pixel));
  float along = max(-dot(sight.eye, sight.ray), 0.0);
  sight.closest = sight.eye + along * sight.ray;
  sight.miss = length(sight.closest);
  sight.footprint = max(along, 1e-3) * pixel_angle();
  sight.range = along - sqrt(max(1.0 - sight.miss * sight.miss, 0.0));
  sight.cover = sight.range > 0.0 ? clamp((1.0 - sight.miss) / sight.footprint + 0.5, 0.0, 1.0) : 0.0;
  sight.normal = unit(sight.eye + sight.range * sight.ray);
  return sight;
}

// From 1 when looking at the body to 0 at 60 degrees from it. A glow fades by this, or it would fill
// the whole sky of an eye that is inside it.
float towards_body(Sight sight) { return smoothstep(0.5, 1.0, -dot(unit(sight.eye), sight.ray)); }

void hide_what_is_behind(Sight sight, float radius, vec2 pixel) {
  if (sight.cover > 0.5) occlude(ivec2(pixel), radius * sight.range * dot(sight.ray, camera.forward));
}

// An angle that comes full circle every `period` steps, and stays precise however long the run.
float phase(uint period) { return TAU * float(step_number % period) / float(period); }

mat3 about_y(float angle) {
  vec2 turn = direction(angle);
  return mat3(turn.x, 0, -turn.y, 0, 1, 0, turn.y, 0, turn.x);
}

mat3 about_z(float angle) {
  vec2 turn = direction(angle);
  return mat3(turn.x, turn.y, 0, -turn.y, turn.x, 0, 0, 0, 1);
}
