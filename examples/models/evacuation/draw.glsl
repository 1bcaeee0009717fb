// Interpolated at a point: the distance to an exit and to a wall, and the shares of wall and of exit.
struct Spot { float way_out, clearance, wall, exit; };

Spot spot_at(vec2 position) {
  vec2 at = position / world_size * vec2(walls_size()) - 0.5, way = vec2(0);
  vec3 sum = vec3(0);
  for (int i = 0; i < 4; ++i) {
    ivec2 corner = ivec2(floor(at)) + ivec2(i & 1, i >> 1), texel = clamp(corner, ivec2(0), walls_size() - 1);
    vec2 near = 1.0 - abs(vec2(corner) - at);
    sum += near.x * near.y * vec3(min(clearance_at(texel), 10.0), walls_at(texel), exits_at(texel));
    if (way_out_at(texel) != NO_WAY) way += near.x * near.y * vec2(way_out_at(texel), 1);
  }
  return Spot(way.y > 0.0 ? way.x / way.y : NO_WAY, sum.x, sum.y, sum.z);
}

// How much of a pixel lies where an interpolated mask is over 0.4, which joins texels that touch at a corner.
float crisp(float share) {
  float blur = min(0.5 * params.detail * camera.units_per_pixel, 0.4);
  return smoothstep(0.4 - blur, 0.4 + blur, share);
}

// The floor is lit from the exits, and ruled with lines of equal distance from them.
vec3 ground(vec2 pixel) {
  Spot spot = spot_at(world_at(pixel));
  float way = min(spot.way_out, 1e4);
  vec3 colour = vec3(0.06, 0.07, 0.15) + exp(-way / 14.0) * vec3(0.0, 0.17, 0.16) + exp(-way / 2.5) * vec3(0.05, 0.3, 0.12);
  float to_line = abs(fract(way / look.contours) - 0.5) * look.contours / camera.units_per_pixel;
  if (spot.way_out != NO_WAY) colour += max(1.0 - to_line, 0.0) * vec3(0.04, 0.09, 0.11);
  colour *= 1.0 - 0.5 * exp(-spot.clearance / 0.4);
  colour = mix(colour, vec3(0.35, 1.0, 0.62), crisp(spot.exit));
  colour = mix(colour, vec3(0.50, 0.56, 0.68), crisp(spot.wall));
  return mix(vec3(0.03, 0.035, 0.07), colour, world_coverage(world_at(pixel)));
}

// White at their own speed, through amber, to red at a standstill.
void paint(Agent person) {
  vec2 ahead = way_out_downhill(person.position);
  float ease = clamp(dot(person.velocity, ahead) / (params.speed * person.pace), 0.0, 1.0);
  vec3 colour = mix(vec3(1.0, 0.27, 0.3), vec3(1.0, 0.72, 0.25), smoothstep(0.0, 0.5, ease));
  colour = mix(colour, vec3(0.95, 0.98, 1.0), smoothstep(0.5, 0.95, ease));
  draw_streak(person.position - 0.6 * person.velocity, person.position, params.radius, colour, vec2(0, 0.4));
  draw_streak(person.position, person.position, 1.7 * params.radius, colour, vec2(1));
}
