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
