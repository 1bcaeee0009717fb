// The picture is built up as light, from back to front: the sky, the planets beyond the sun, the sun,
// and the planets before it. Then it is bloomed and developed. Ships come last, so no glow blurs them.

#include "lib/cube_map.glsl"
#include "lib/noise.glsl"
#include "system.glsl"

#include "surfaces.glsl"
#include "sight.glsl"

#include "sky.glsl"
#include "sun.glsl"
#include "globe.glsl"
#include "ships.glsl"

// Of two spheres that do not touch, the one with the shorter tangent from the eye is in front.
float squared_tangent(vec4 body) {
  vec3 offset = body.xyz - eye_position();
  return dot(offset, offset) - body.w * body.w;
}

// In its nth repetition, a pass draws the nth farthest planet, if that is on its side of the sun.
Region planet_in_turn(bool beyond_sun) {
  float sun = squared_tangent(vec4(0, 0, 0, SUN_RADIUS));
  Region region = Region(vec3(0), 0.0, 0u);
  for (uint planet = 0u; planet < planet_count(); ++planet) {
    float own = squared_tangent(bodies[planet]);
    uint farther = 0u;
    for (uint other = 0u; other < planet_count(); ++other) {
      float theirs = squared_tangent(bodies[other]);
      farther += uint(other != planet && (theirs > own || (theirs == own && other < planet)));
    }
    if (farther == repetition && (own > sun) == beyond_sun) {
      region = Region(bodies[planet].xyz, reach_of(planet) * bodies[planet].w, planet);
    }
  }
  return region;
}

Region planet_beyond_sun() { return planet_in_turn(true); }
Region planet_before_sun() { return planet_in_turn(false); }
Region around_sun() { return Region(vec3(0), CORONA_REACH * SUN_RADIUS, 0u); }

vec3 glare(vec3 light) { return light * smoothstep(0.5, 2.0, max(light.r, max(light.g, light.b))); }

// The dither hides the bands that 8 bits would leave in a dark sky. A tone curve that the user has
// chosen takes the place of the film.
vec3 develop(vec2 pixel) {
  vec3 light = canvas_at(pixel) + look.bloom * halo_at(pixel / vec2(camera.size));
  float dither = fract(dot(pixel, vec2(0.7548777, 0.5698403))) - 0.5;
  light *= look.exposure;
  return (look.tone_curve == TONE_CURVE_AUTO ? film(light) : to_screen(light)) + dither / 255.0;
}

Target target_sun() { return Target(vec3(0), 1.45 * SUN_RADIUS, 0.0); }

// The camera turns with the orbit, and by default sees the planet with the sun over its left shoulder.
Target target_planet(uint index) {
  uint planet = min(index, planet_count() - 1u);
  float radius = bodies[planet].w * (has_rings(planet) ? 1.5 : 1.2);
  return Target(bodies[planet].xyz, radius, orbits[planet].y - 1.2);
}

Target target_ship(Agent ship) { return Target(ship.position, 1.6 * look.ship_size, 0.0); }
