// Between colours as files and screens have them, and amounts of light, by IEC 61966-2-1.

#ifdef ROUGH_
vec3 light_of_(vec3 colour) { return colour * colour; }
vec3 colour_of_(vec3 light) { return sqrt(light); }
#else
vec3 light_of_(vec3 colour) {
  return mix(colour / 12.92, pow((colour + 0.055) / 1.055, vec3(2.4)), greaterThan(colour, vec3(0.04045)));
}

vec3 colour_of_(vec3 light) {
  return mix(12.92 * light, 1.055 * pow(max(light, 1e-9), vec3(1.0 / 2.4)) - 0.055, greaterThan(light, vec3(0.0031308)));
}
#endif

float greatest_(vec3 v) { return max(v.r, max(v.g, v.b)); }
float least_(vec3 v) { return min(v.r, min(v.g, v.b)); }
