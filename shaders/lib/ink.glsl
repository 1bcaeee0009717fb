// Rasterises shapes, in pixel coordinates. Each adds to the pixels that it covers, in fixed point,
// so the picture does not depend on the order of the agents:
//   ink.rgb += weight colour,  ink.a += weight,  weight = opacity x the share of the pixel covered
// In 3D an earlier sweep notes the nearest solid shape on each pixel, and what is behind adds nothing.

#ifndef DEPTH_ONLY
#define DEPTH_ONLY 0
#endif

const uint SHAPE_TRIANGLE = 0u;  // corners a, b and c
const uint SHAPE_STREAK = 1u;    // from a to b; c = (radius, opacity at a relative to that at b)
const uint SHAPE_LINE = 2u;      // the same, with square ends that join without overlap
const uint SHAPE_RING = 3u;      // around a; c = (radius, half the line's width)
const uint SHAPE_BALL = 4u;      // around a; c.x = radius

struct Shape {
  vec4 colour;  // with opacity
  vec2 a, b, c;
  uint kind;
  float depth;
};

// Red, green, blue and weight.
layout(r32ui) uniform uimage2DArray ink;

// While agents are coloured by a column, shapes take this colour in place of their own.
bool tinted_ = false;
vec3 tint_ = vec3(0);
bool drew_a_shape_ = false;

// Large shapes wait here, and then get workgroups of their own. Those of middling size may take only
// half of the places, for an invocation can draw them itself. At a pinch it draws larger ones too.
const int MOST_SMALL_PIXELS_ = 256, MOST_MIDDLING_PIXELS_ = 4096, MOST_OWN_PIXELS_ = 65536;
buffer shape_queue {
  uvec3 queue_groups;
  uint queue_arrivals, middling_arrivals_;
  Shape queued_shapes[];
};

// Counts per unit of weight. Every agent can put 4 units on one pixel without overflow.
float ink_scale() { return min(4096.0, 1073741824.0 / float(OWN_COUNT_)); }

float cross2(vec2 a, vec2 b) { return a.x * b.y - a.y * b.x; }

// Its colour at a pixel centre, with the share of the pixel covered in the alpha.
vec4 shape_at(Shape shape, vec2 p) {
  p -= shape.a;
  vec2 ab = shape.b - shape.a;
  if (shape.kind == SHAPE_TRIANGLE) {
    vec2 ac = shape.c - shape.a;
    vec3 inside = sign(cross2(ab, ac)) *
                  vec3(cross2(unit(ab), p), cross2(unit(ac - ab), p - ab), cross2(p, unit(ac)));
    vec3 shares = clamp(inside + 0.5, 0.0, 1.0);
    return vec4(shape.colour.rgb, shares.x * shares.y * shares.z);
  }
  if (shape.kind == SHAPE_STREAK || shape.kind == SHAPE_LINE) {
    float along = clamp(dot(p, ab) / max(dot(ab, ab), 1e-9), 0.0, 1.0);
    float share = clamp(shape.c.x + 0.5 - length(p - along * ab), 0.0, 1.0);
    if (shape.kind == SHAPE_LINE) {
      vec2 past_ends = dot(p, unit(ab)) - vec2(0, length(ab));
      share = clamp(shape.c.x + 0.5 - abs(cross2(unit(ab), p)), 0.0, 1.0) *
              dot(clamp(past_ends + 0.5, 0.0, 1.0), vec2(1, -1));
    }
    return vec4(shape.colour.rgb, share * mix(shape.c.y, 1.0, along));
  }
  if (shape.kind == SHAPE_RING) {
    return vec4(shape.colour.rgb, clamp(shape.c.y + 0.5 - abs(length(p) - shape.c.x), 0.0, 1.0));
  }
  // A ball is lit from the upper left, unless it is too small to show that.
  vec2 across = p / shape.c.x;
  vec3 normal = vec3(across, sqrt(max(1.0 - dot(across, across), 0.0)));
  float facing = max(dot(normal, vec3(-0.42, -0.52, 0.74)), 0.0);
  vec3 lit = shape.colour.rgb * (0.25 + 0.8 * facing) + 0.3 * pow(min(facing, 1.0), 24.0);
  return vec4(mix(shape.colour.rgb, lit, smoothstep(0.8, 2.5, shape.c.x)),
              clamp(shape.c.x + 0.5 - length(p), 0.0, 1.0));
}

// The pixels that it may touch: xy is the first, and zw is past the last.
ivec4 shape_bounds(Shape shape) {
  vec2 low = min(shape.a, shape.b), high = max(shape.a, shape.b);
  float margin = 0.5;
  if (shape.kind == SHAPE_TRIANGLE) {
    low = min(low, shape.c);
    high = max(high, shape.c);
  } else {
    margin += shape.c.x + (shape.kind == SHAPE_RING ? shape.c.y : 0.0);
  }
  return within_tile_(floor(vec4(low - margin, high + margin) + 0.5));
}

// `dither`, from 0 to 1, is added before rounding down.
void deposit(ivec2 pixel, vec3 colour, float weight, float depth, float dither) {
  if (!(weight > 0.0)) return;
#if DEPTH_ONLY
  if (weight > 0.9) occlude(pixel, depth);
#else
#if DIMENSIONS == 3
  if (is_hidden(pixel, depth)) return;
#endif
  uvec4 counts = uvec4(vec4(clamp(colour, 0.0, 1.0), 1) * weight * ink_scale() + dither);
  for (int i = 0; i < 4; ++i) imageAtomicAdd(ink, ivec3(pixel - camera.corner_, i), counts[i]);
#endif
}

void add_ink(Shape shape, ivec2 pixel) {
  vec4 colour = shape_at(shape, vec2(pixel) + 0.5);
  // Rounding at random keeps the faint ink of millions of agents from vanishing.
  float dither = fract(dot(shape.a, vec2(37.13, 91.71)));
  deposit(pixel, colour.rgb, colour.a * shape.colour.a, shape.depth, dither);
}

void rasterise(Shape shape) {
  drew_a_shape_ = true;
  if (tinted_) shape.colour.rgb = tint_;
  // What cannot be solid has no part in the sweep for depth.
  if (DEPTH_ONLY == 1 && shape.colour.a <= 0.9) return;
  ivec4 bounds = shape_bounds(shape);
  ivec2 size = max(bounds.zw - bounds.xy, 0);
  int pixels = size.x * size.y;
  if (pixels > MOST_SMALL_PIXELS_) {
    uint room = uint(queued_shapes.length());
    bool huge = pixels > MOST_MIDDLING_PIXELS_;
    uint place = huge || atomicAdd(middling_arrivals_, 1u) < room / 2u ? atomicAdd(queue_arrivals, 1u) : room;
    if (place < room) {
      queued_shapes[place] = shape;
      atomicMax(queue_groups.x, min(place + 1u, MOST_GROUPS_));
    } else if (pixels > MOST_OWN_PIXELS_) {
      report_fault_(TOO_MANY_SHAPES_);
    }
    if (place < room || pixels > MOST_OWN_PIXELS_) pixels = 0;
  }
  for (ivec2 pixel = bounds.xy; pixels > 0; --pixels) {
    add_ink(shape, pixel);
    if (++pixel.x == bounds.z) pixel = ivec2(bounds.x, pixel.y + 1);
  }
}
