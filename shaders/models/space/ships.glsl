// Draws ships. One that is long enough in the picture is ray traced. As it shrinks it gives way to a
// dart with a wake, and then to a point of light.

#include "hull.glsl"

// In ship lengths, flames included.
const float SHIP_REACH = 0.9;
// Lengths in pixels between which one way of drawing gives way to the next.
const vec2 TRACED_FROM = vec2(9, 12), DART_FROM = vec2(2.5, 5);

float pixels_long(Agent ship) { return look.ship_size / units_per_pixel_at(ship.position); }

mat3 axes_of(Agent ship) {
  vec3 ahead = ship.heading == vec3(0) ? vec3(0, 0, 1) : unit(ship.heading), side = unit(cross(ship.up, ahead));
  if (side == vec3(0)) side = unit(cross(vec3(0.8, 0.48, 0.36), ahead));
  return mat3(side, cross(ahead, side), ahead);
}

// From a calm blue to the red of a lonely planet.
vec3 flame_colour(Agent ship) {
  float zeal = smoothstep(0.3, 0.68, ship.zeal);
  return mix(mix(vec3(0.25, 0.72, 1.0), vec3(0.78, 0.5, 1.0), min(2.0 * zeal, 1.0)), vec3(1.0, 0.5, 0.3),
             max(2.0 * zeal - 1.0, 0.0));
}

vec3 livery_of(Agent ship) {
  uint squadron = ship.id % 3u;
  return squadron == 0u ? vec3(0.9, 0.33, 0.12) : squadron == 1u ? vec3(0.1, 0.5, 0.72) : vec3(0.92, 0.68, 0.16);
}

// 1 within `width` of each whole number.
float stripes(float x, float width) { return step(abs(x - round(x)), width); }

vec3 craft_paint(Hit hit, vec3 p, vec3 livery) {
  const vec3 PLATING = vec3(0.78, 0.8, 0.83), TRIM = vec3(0.2, 0.22, 0.27);
  if (hit.part == PART_HEAD) return mix(vec3(0.04, 0.1, 0.17), PLATING, stripes((p.z - 0.13) * 4.0, 0.018));
  if (hit.part == PART_POD) {
    vec3 cowling = mix(0.8 * PLATING, livery, step(abs(p.z + 0.11), 0.022));
    return p.z > -0.02 || p.z < -0.3 ? TRIM * (1.0 + stripes(p.z * 45.0, 0.15)) : cowling;
  }
  if (hit.part == PART_WING_TIP) return livery;
  if (hit.part == PART_FIN) return hit.margin < 0.09 ? TRIM : p.y > 0.13 ? livery : PLATING;

  bool wing = hit.part == PART_WING;
  vec2 panel = wing ? vec2(9.0 * p.x, 7.0 * (p.z + 0.45 * p.x)) : vec2(11.0 * p.x + 0.3, 8.0 * p.z);
  vec3 colour = PLATING * (0.9 + 0.14 * lattice_random(ivec3(floor(panel), 0), 0u).x);
  float chevron = p.z + 0.9 * p.x;
  bool marked = wing ? abs(p.x - 0.35) < 0.035 || abs(p.x - 0.415) < 0.01
                     : abs(chevron - 0.41) < 0.02 || (p.x < 0.018 && p.z < 0.02);
  if (marked) colour = livery;
  if (wing && hit.margin < 0.07) colour = TRIM;
  return colour * (1.0 - 0.4 * max(stripes(panel.x, 0.014), stripes(panel.y, 0.012)));
}

// Coloured above and pale below, with bars for feathers or scales.
vec3 animal_paint(Hit hit, vec3 p, vec3 livery) {
  if (hit.part == PART_POD) return vec3(0.05);
  if (hit.part >= PART_WING) {
    return mix(livery, vec3(0.9), 0.7 * hit.margin) * (1.0 - 0.25 * stripes(26.0 * (p.x + p.y), 0.12));
  }
  return mix(vec3(0.9), livery, smoothstep(-0.04, 0.02, p.y)) * (1.0 - 0.2 * stripes(14.0 * p.z, 0.15));
}

// The sun's light, and a cool fill from the camera that keeps the shaded side readable.
vec3 lit_hull(vec3 colour, vec3 normal, vec3 to_sun, vec3 to_eye, float gloss) {
  float facing = clamp(dot(normal, to_eye), 0.0, 1.0), sunned = max(dot(normal, to_sun), 0.0);
  float glint = gloss * pow(clamp(dot(normal, unit(to_sun + to_eye)), 1e-3, 1.0), 50.0);
  vec3 fill = vec3(0.10, 0.135, 0.21) * (0.3 + facing + 0.4 * normal.y);
  vec3 rim = vec3(0.03, 0.05, 0.1) * gloss * (1.0 - facing) * (1.0 - facing);
  return to_light(colour) * (fill + 0.6 * SUNLIGHT * sunned) + glint * SUNLIGHT * step(1e-3, sunned) + rim;
}

// How much of the two flames a ray passes through before a depth.
float flames(vec3 from, vec3 ray, float before, float flicker) {
  vec3 radii = vec3(0.036, 0.036, 0.2 + 0.02 * flicker), along = ray / radii;
  float sum = 0.0;
  for (float side = -1.0; side <= 1.0; side += 2.0) {
    vec3 start = (from - vec3(0.15 * side, 0, -0.44)) / radii;
    float middle = min(-dot(start, along) / dot(along, along), before);
    vec3 closest = start + middle * along;
    sum += max(exp(-dot(closest, closest)) - 0.03, 0.0);
  }
  return look.shape == SHAPE_CRAFT ? min(sum, 1.0) : 0.0;
}

vec4 trace_ship(Agent ship, vec2 pixel, out float depth) {
  mat3 axes = axes_of(ship);
  // The ray starts level with the ship, which keeps the numbers small however far off the eye is.
  float level = depth_of(ship.position);
  vec3 sight = ray_at(pixel), ray = sight * axes / look.ship_size;
  vec3 from_centre = level * sight - camera.distance * camera.forward;
  vec3 from = (camera.centre - ship.position + from_centre) * axes / look.ship_size;
  float beat = sin(phase(28u) + float(ship.id % 64u));
  Hit hit = meet_ship(design(beat), from, ray);
  bool solid = hit.depth < MISSED;
  depth = level + (solid ? hit.depth : 0.0);

  vec3 p = from + (solid ? hit.depth : 0.0) * ray;
  p.x = abs(p.x);
  vec3 paint = look.shape == SHAPE_CRAFT ? craft_paint(hit, p, livery_of(ship)) : animal_paint(hit, p, livery_of(ship));
  vec3 hull = lit_hull(paint, axes * hit.normal, -unit(ship.position), -unit(sight), hit.part == PART_HEAD ? 2.0 : 0.5);
  float flame = flames(from, ray, hit.depth, beat);
  vec3 fire = to_light(flame_colour(ship)) * (0.8 + 5.0 * flame * flame) + 0.6 * pow(flame + 1e-6, 4.0);
  // A ship that is about to pass through the eye fades away.
  float shown = smoothstep(TRACED_FROM.x, TRACED_FROM.y, pixels_long(ship)) *
                smoothstep(0.0, 0.1, depth / min(camera.distance, 10.0 * look.ship_size));
  return vec4(film(look.exposure * (solid ? hull + flame * fire : fire)), shown * (solid ? 1.0 : 0.88 * flame));
}

void draw_dart(Agent ship, mat3 axes, float opacity) {
  vec3 to_eye = unit(eye_position() - ship.position), normal = faceforward(axes[1], -to_eye, axes[1]);
  vec3 light = lit_hull(mix(vec3(0.9), livery_of(ship), 0.2), normal, -unit(ship.position), to_eye, 1.5);
  vec3 tail = ship.position - 0.35 * look.ship_size * axes[2], span = 0.45 * look.ship_size * axes[0];
  draw_triangle(tail + 0.85 * look.ship_size * axes[2], tail + span, tail - span,
                vec4(film(look.exposure * (light + 0.08)), opacity));
}

void paint(Agent ship) {
  float pixels = pixels_long(ship);
  if (depth_of(ship.position) <= 0.0) return;
  draw_traced(ship.position, pixels > TRACED_FROM.x ? SHIP_REACH * look.ship_size : 0.0);

  mat3 axes = axes_of(ship);
  float small = 1.0 - smoothstep(TRACED_FROM.y - 1.0, TRACED_FROM.y + 1.0, pixels);
  float dart = small * smoothstep(DART_FROM.x, DART_FROM.y, pixels);
  if (dart > 0.0) draw_dart(ship, axes, dart);

  // Never shorter than a pixel, so that the farthest ship is still a point of light.
  vec3 stern = ship.position - 0.4 * look.ship_size * axes[2];
  vec2 head = pixel_at(stern), tail = pixel_at(stern - look.wakes * look.ship_size * axes[2]);
  float glow = 0.85 * clamp(0.3 * pixels, 0.12, 1.0) * (1.0 - smoothstep(TRACED_FROM.y, 2.5 * TRACED_FROM.y, pixels));
  if (glow > 0.0) {
    vec3 colour = look.shape == SHAPE_CRAFT ? flame_colour(ship) : mix(livery_of(ship), vec3(1), 0.3);
    draw_shape(Shape(vec4(colour, glow), distance(head, tail) < 0.1 ? head - 0.1 : tail, head,
                     vec2(0.55, 0), SHAPE_STREAK, depth_of(stern)));
  }
}
