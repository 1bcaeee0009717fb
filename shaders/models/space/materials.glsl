// Turns the baked fields of surfaces.glsl into what each type of planet is made of.

struct Material {
  vec3 colour;   // as the screen would show it in plain white light
  float relief;  // how strongly the height's slope tilts the surface
  float gloss;
};

// `edge` is how far the height changes across a pixel, and `polar` is 0 at the equator and 1 at a pole.
Material ocean(vec4 fields, float edge, float polar) {
  float height = fields.x, land = smoothstep(-edge, edge, height);
  vec3 water = mix(vec3(0.05, 0.17, 0.42), vec3(0.07, 0.30, 0.52), smoothstep(-0.2, -0.02, height));
  water = mix(water, vec3(0.16, 0.56, 0.62), smoothstep(-0.035, 0.005, height));
  float dryness = smoothstep(0.0, 0.6, fields.y + 1.5 * fields.z + 0.1 - 0.6 * polar);
  vec3 ground = mix(vec3(0.17, 0.38, 0.17), vec3(0.58, 0.54, 0.30), dryness);
  ground = mix(vec3(0.74, 0.69, 0.50), ground, smoothstep(0.002, 0.012, height));
  ground = mix(ground, vec3(0.47, 0.40, 0.33), smoothstep(0.10, 0.22, height));
  float snow = max(smoothstep(0.31, 0.37, height + 0.12 * polar),
                   smoothstep(0.90, 0.905 + edge, polar + 0.25 * height + 0.15 * fields.z));
  return Material(mix(mix(water, ground, land), vec3(0.9, 0.93, 0.97), snow),
                  land * (0.05 + 0.45 * min(height, 0.25)), (1.0 - land) * (1.0 - snow));
}

Material gas(vec4 fields, float polar, vec4 own) {
  float band = 0.5 + 1.25 * fields.x + 0.2 * fields.y;
  bool cold = own.x < 0.4;
  vec3 dark = cold ? vec3(0.13, 0.25, 0.52) : vec3(0.45, 0.23, 0.16);
  vec3 middle = cold ? vec3(0.27, 0.56, 0.70) : vec3(0.78, 0.53, 0.31);
  vec3 pale = cold ? vec3(0.76, 0.88, 0.88) : vec3(0.92, 0.85, 0.72);
  vec3 colour = mix(mix(dark, middle, smoothstep(0.05, 0.5, band)), pale, smoothstep(0.45, 0.85, band));
  colour += palette(band, 0.1 * (own.yzw - 0.5), vec3(0.035), vec3(3.0, 3.4, 2.6), own.yzw);
  colour = mix(colour, colour * (cold ? vec3(0.6, 0.7, 0.95) : vec3(1.0, 0.62, 0.48)), fields.z);
  return Material(0.9 * mix(colour, 0.7 * middle, 0.7 * smoothstep(0.75, 1.0, polar)), 0.004, 0.0);
}

Material desert(vec4 fields, float polar, vec4 own) {
  vec3 sand = vec3(0.84, 0.66, 0.45) + vec3(0.12, 0.2, 0.2) * fields.y + 0.16 * fields.z;
  vec3 stone = palette(1.6 * fields.x + 0.3 * fields.y, vec3(0.58, 0.37, 0.26), vec3(-0.072, 0.04, 0.04),
                       vec3(2.128, 1.338, 1.608), vec3(0));
  vec3 colour = mix(sand, stone * (1.0 + 0.6 * fields.y), smoothstep(-0.03, 0.05, fields.x));
  colour = mix(colour, vec3(0.93, 0.86, 0.78), smoothstep(0.96, 0.98, polar + 0.12 * fields.y));
  return Material(colour * (0.9 + 0.12 * (own.yzw - 0.5)), 0.11, 0.0);
}

Material rock(vec4 fields, float polar) {
  float ice = smoothstep(-0.03, 0.05, 0.7 * fields.y - 0.8 * fields.x + 0.3 * polar * polar - 0.07);
  vec3 stone = vec3(0.42, 0.39, 0.38) * (1.0 + 1.3 * fields.x + 0.5 * fields.y);
  vec3 frost = mix(vec3(0.72, 0.82, 0.90) + 0.4 * fields.x, vec3(0.22, 0.47, 0.66), 0.8 * fields.z);
  return Material(mix(stone, frost, ice), mix(0.14, 0.07, ice), 0.25 * ice);
}

// `own` is four random numbers that belong to the planet.
Material material_of(uint type, vec4 fields, float edge, float polar, vec4 own) {
  if (type == OCEAN) return ocean(fields, edge, polar);
  if (type == GAS) return gas(fields, polar, own);
  if (type == DESERT) return desert(fields, polar, own);
  return rock(fields, polar);
}

vec3 air_of(uint type) {
  if (type == OCEAN) return vec3(0.16, 0.40, 1.0);
  if (type == GAS) return vec3(0.26, 0.28, 0.36);
  if (type == DESERT) return vec3(0.50, 0.27, 0.14);
  return vec3(0.06, 0.10, 0.17);
}
