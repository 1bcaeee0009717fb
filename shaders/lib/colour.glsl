// Colours are red, green and blue from 0 to 1, as the screen shows them.

// Compresses any brightness into 0..1 and keeps the hue:
//   c' = c (1 - exp(-exposure m)) / m,  m = max(r, g, b)
vec3 tone_map(vec3 colour, float exposure) {
  float brightest = max(max(colour.r, colour.g), max(colour.b, 1e-6));
  return colour * (1.0 - exp(-exposure * brightest)) / brightest;
}

// A wheel of bright colours of about equal lightness, for a direction.
vec3 heading_colour(vec2 heading) {
  vec2 h = unit(heading);
  return vec3(0.64, 0.66, 0.70) + h.x * vec3(0.36, -0.16, -0.12) + h.y * vec3(0.02, 0.20, -0.30);
}

// Hues of equal lightness, for `turn` from 0 to 1.
vec3 category_colour_(float turn) { return 0.62 + 0.38 * cos(TAU * (turn + vec3(0.53, 0.87, 0.05))); }

// Bright colours that lie evenly round the wheel, one for each species.
vec3 species_colour(uint species) { return category_colour_(float(species) / float(SPECIES)); }

// Inigo Quilez's palette: a + b cos 2 pi (c t + d)
vec3 palette(float t, vec3 a, vec3 b, vec3 c, vec3 d) { return a + b * cos(TAU * (c * t + d)); }

// From a colour as the screen shows it to an amount of light, which can be added and scaled, and back.
vec3 to_light(vec3 colour) { return colour * abs(colour); }
vec3 to_screen(vec3 light) { return sqrt(max(light, 0.0)); }

// The light of a black body relative to one at 6500 K, by Planck's law at 610, 550 and 465 nm.
vec3 black_body(float kelvin) {
  const vec3 HC_OVER_K_LAMBDA = 1.4388e7 / vec3(610, 550, 465);
  return (exp(HC_OVER_K_LAMBDA / 6500.0) - 1.0) / (exp(HC_OVER_K_LAMBDA / kelvin) - 1.0);
}

// From light of any strength to the screen, like film: each channel saturates on its own, so the
// brightest things turn white. The curve is Krzysztof Narkowicz's fit to ACES.
vec3 film(vec3 light) {
  light = clamp(light, 0.0, 100.0);
  return to_screen(min(light * (2.51 * light + 0.03) / (light * (2.43 * light + 0.59) + 0.14), 1.0));
}
