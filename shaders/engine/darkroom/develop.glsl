// The finished picture. GRADED_SAMPLES_ is the number of samples along a pixel's side. With e the exposure
// of one, g the ground and r its way to a corner:
//   x = (brightness e / (1 - g) + glow halo),  x <- x (|x| / 0.18)^(contrast - 1) (1 - vignette fade(r))
//   light:  g + (1 - g) curve(x),   ink:  g (1 - curve(x))
// The curve never touches the ground, which so keeps its very colour. A pixel is the mean light of its samples.
// With only EXPOSED_ it is g + e, and with neither it is the canvas.

#include "engine/darkroom/exposure.glsl"
#include "engine/darkroom/srgb.glsl"

const uint CURVE_OFF = 1u, CURVE_SOFT = 2u, CURVE_FILM = 3u, CURVE_LONG = 4u;
const float MIDDLE_GREY = 0.18;

// Filled from DevelopSettings, in server/render/developer.cpp.
layout(std140) uniform settings_block {
  vec3 ground_colour;
  float brightness;
  vec3 ground;  // as light
  float contrast;
  vec4 ramp[5];
  ivec2 corner, whole;  // in samples
  float glow, vignette;
  int samples;
  uint curve;
  bool on_paper;
  int ramp_colours;  // 0 unless density picks the colour
} settings;

layout(rgba16f) readonly uniform image2D canvas;
layout(rgba16f) uniform image2D glow;

// The share of the way from the ground to white, or on paper to black.
vec3 strength_of(vec3 exposed) {
  return settings.brightness * max(exposed, 0.0) / (settings.on_paper ? vec3(1) : max(1.0 - settings.ground, 1e-4));
}

#ifdef GRADED_SAMPLES_
// A quadratic B-spline, for the creases of a linear blend would show around a bright point.
vec3 glow_at(vec2 uv) {
  vec2 place = uv * vec2(imageSize(glow)), f = fract(place);
  vec2 weights[3] = {0.5 * (1.0 - f) * (1.0 - f), 0.5 + f * (1.0 - f), 0.5 * f * f};
  vec3 sum = vec3(0);
  for (int y = 0; y < 3; ++y) {
    for (int x = 0; x < 3; ++x) {
      ivec2 texel = clamp(ivec2(place) + ivec2(x, y) - 1, ivec2(0), imageSize(glow) - 1);
      sum += weights[x].x * weights[y].y * imageLoad(glow, texel).rgb;
    }
  }
  return sum;
}

// Each has the slope 1 at 0. On film a strong colour spills into the other channels.
vec3 through_curve(vec3 x) {
  float most = max(greatest_(x), 1e-9);
  if (settings.curve == CURVE_OFF) return min(x, 1.0);
  if (settings.curve == CURVE_FILM) return 1.0 - exp(-x - 0.12 * most * most / (1.0 + most));
  return x * (settings.curve == CURVE_SOFT ? 1.0 - exp(-most) : 1.0 - inversesqrt(1.0 + 2.0 * most)) / most;
}

// The ramp runs evenly over the levels as the eye sees them.
vec3 through_ramp(float level) {
  float along = colour_of_(vec3(level)).x * float(settings.ramp_colours - 1);
  vec3 colour = settings.ramp[0].rgb;
  for (int i = 1; i < 5; ++i) colour = mix(colour, settings.ramp[i].rgb, clamp(along - float(i - 1), 0.0, 1.0));
  return level * (settings.on_paper ? 1.0 - light_of_(colour) : light_of_(colour));
}

vec4 graded(vec4 exposed, vec3 halo, float fade) {
  vec3 x = strength_of(exposed.rgb) + halo;
  x *= fade * pow(clamp(greatest_(x), 1e-9, 1e6) / MIDDLE_GREY, settings.contrast - 1.0);
  x = through_curve(x);
  if (settings.ramp_colours > 0) x = through_ramp(greatest_(x));
  if (settings.on_paper) return vec4(settings.ground * (1.0 - x), 0);
  return vec4(settings.ground + fade * min(exposed.rgb, 0.0) + (1.0 - settings.ground) * x, fade * exposed.a);
}
#endif

ivec2 developed_size() {
#ifdef EXPOSED_
  return imageSize(exposure) / settings.samples;
#else
  return imageSize(canvas);
#endif
}

// The colour of a pixel of the tile, and the share of it that shapes cover.
vec4 developed(ivec2 pixel) {
#ifdef GRADED_SAMPLES_
  const int SIDE = GRADED_SAMPLES_;
  ivec2 first = pixel * SIDE;
  vec2 uv = (vec2(first + settings.corner) + 0.5 * float(SIDE)) / vec2(settings.whole);
  float fade = 1.0 - settings.vignette * smoothstep(0.15, 0.72, length(uv - 0.5));
  vec3 halo = vec3(0);
#ifdef GLOW_
  halo = settings.glow * glow_at(uv);
#endif
  vec4 sum = vec4(0);
  for (int i = 0; i < SIDE * SIDE; ++i) {
    sum += graded(imageLoad(exposure, first + ivec2(i % SIDE, i / SIDE)), halo, fade * fade);
  }
  sum = clamp(sum / float(SIDE * SIDE), 0.0, 1.0);
  return vec4(colour_of_(sum.rgb), sum.a);
#elif defined(EXPOSED_)
  vec4 exposed = imageLoad(exposure, pixel);
  return vec4(colour_of_(clamp(settings.ground + exposed.rgb, 0.0, 1.0)), exposed.a);
#else
  return clamp(imageLoad(canvas, pixel), 0.0, 1.0);
#endif
}
