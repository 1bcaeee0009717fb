// The sun. Two copies of its baked noise turn against each other and one warps the other, so the
// surface boils. The result sets a temperature, and that the colour of a black body.

const float CORONA_REACH = 2.4;

vec3 photosphere(Sight sight, vec3 p, vec4 drift) {
  vec4 own = fields_at(0u, about_y(phase(9000u)) * p + 0.05 * drift.xzw, sight.footprint, vec4(0.08, 0.3, 0.05, 0.03));
  float facing = max(-dot(sight.normal, sight.ray), 0.0);
  float granules = own.y * (1.0 - smoothstep(0.01, 0.04, sight.footprint));
  float spot = 0.5 * smoothstep(0.36, 0.41, own.w) + 0.5 * smoothstep(0.42, 0.46, own.w);
  float kelvin = 3170.0 + 750.0 * (own.x + 0.5 * drift.x) + 1300.0 * own.z + 330.0 * granules +
                 620.0 * sqrt(facing) - 1100.0 * spot;
  // From afar the detail is lost anyway, and the sun should dazzle.
  float dazzle = 1.0 + 5.0 * smoothstep(5.0, 24.0, length(sight.eye));
  return 17.0 * dazzle * black_body(kelvin) * vec3(1.0, 0.42, 0.17);
}

// Streamers depend on the direction round the limb alone; flames on the height as well.
vec3 corona(Sight sight, vec4 drift) {
  float height = max(sight.miss - 1.0, 0.0);
  vec3 rising = about_z(phase(5000u)) * sight.normal + 1.1 * height * sight.ray;
  vec4 flames = fields_at(0u, cube_point(rising));
  float streamers = exp(-height / (0.2 + 0.2 * drift.w + 0.08 * drift.x));
  float tongues = exp(-height / (0.012 + 0.2 * max(flames.z + 0.5 * flames.x + 0.06, 0.0)));
  return (vec3(0.42, 0.11, 0.025) * streamers + vec3(1.3, 0.2, 0.03) * tongues) * towards_body(sight) *
         (1.0 - smoothstep(1.4, CORONA_REACH, sight.miss));
}

vec3 sun(vec2 pixel, uint unused) {
  Sight sight = sight_of(vec4(0, 0, 0, SUN_RADIUS), pixel);
  hide_what_is_behind(sight, SUN_RADIUS, pixel);
  vec4 drift = fields_at(0u, cube_point(about_z(1.0) * about_y(-phase(3700u)) * sight.normal));
  return mix(canvas_at(pixel) + corona(sight, drift), photosphere(sight, sight.normal, drift), sight.cover);
}
