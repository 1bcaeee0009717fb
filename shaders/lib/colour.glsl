// Colours are red, green and blue from 0 to 1, as the screen shows them.

// Compresses any brightness into 0..1 and keeps the hue:
//   c' = c (1 - exp(-exposure m)) / m,  m = max(r, g, b)
vec3 tone_map(vec3 colour, float exposure) {
  float brightest = max(max(colour.r, colour.g), max(colour.b, 1e-6));
  return colour * (1.0 - exp(-exposure * brightest)) / brightest;
}
