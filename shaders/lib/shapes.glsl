// What the function of a `splat` pass draws with. Positions and sizes are in world units, so shapes
// stay crisp at any zoom. One that shrinks below a pixel becomes a dot, and where there are more
// agents than pixels the dots grow faint, so that together they show density.

#include "lib/ink.glsl"

// The engine sets it before it calls the function.
uint drawn_slot;

// The opacity at which one dot for each agent would leave the world about a third lit.
float dot_opacity() {
  vec2 world_pixels = world_size.xy / camera.units_per_pixel;
  return min(1.0, 0.35 * world_pixels.x * world_pixels.y / float(OWN_COUNT_));
}

void draw_shape(Shape shape) {
#if DIMENSIONS == 2
  drew_a_shape_ = true;
  float reach = distance(shape.a, shape.b) + (shape.kind == SHAPE_TRIANGLE ? distance(shape.a, shape.c) : shape.c.x);
  Copies_ copies = copies_of_(shape.a, reach);
  for (int i = 0; i < number_of_(copies); ++i) {
    vec2 move = shift_of_(copies, i);
    vec2 c = shape.c + (shape.kind == SHAPE_TRIANGLE ? move : vec2(0));
    rasterise(Shape(shape.colour, shape.a + move, shape.b + move, c, shape.kind, 0.0));
  }
#else
  if (shape.depth > 0.01 * camera.distance) rasterise(shape);
#endif
}

void draw_stroke(uint kind, Point from, Point to, float width, vec3 colour, vec2 opacity) {
  float radius = 0.5 * width / units_per_pixel_at(to);
  float faintness = mix(dot_opacity(), 1.0, smoothstep(0.2, 0.6, radius));
  vec2 style = vec2(max(radius, 0.5), opacity.x / max(opacity.y, 1e-6));
  draw_shape(Shape(vec4(colour, faintness * opacity.y), pixel_at(from), pixel_at(to), style, kind, depth_of(to)));
}

// A stroke with round ends. Its opacity goes from opacity.x at `from` to opacity.y at `to`.
void draw_streak(Point from, Point to, float width, vec3 colour, vec2 opacity) {
  draw_stroke(SHAPE_STREAK, from, to, width, colour, opacity);
}

// The same with square ends, for the pieces of a longer line.
void draw_line(Point from, Point to, float width, vec3 colour, vec2 opacity) {
  draw_stroke(SHAPE_LINE, from, to, width, colour, opacity);
}

// A shaded ball.
void draw_ball(Point centre, float radius, vec3 colour) {
  float pixels = radius / units_per_pixel_at(centre);
  float opacity = mix(dot_opacity(), 1.0, smoothstep(0.2, 0.9, pixels));
  vec2 at = pixel_at(centre);
  draw_shape(Shape(vec4(colour, opacity), at, at, vec2(max(pixels, 0.6), 0), SHAPE_BALL, depth_of(centre)));
}

// A circle one pixel wide that faces the camera.
void draw_ring(Point centre, float radius, vec4 colour) {
  vec2 at = pixel_at(centre);
  float pixels = radius / units_per_pixel_at(centre);
  colour.a *= smoothstep(1.0, 6.0, pixels);
  if (colour.a > 0.0) draw_shape(Shape(colour, at, at, vec2(pixels, 0.5), SHAPE_RING, depth_of(centre)));
}

void draw_triangle(Point a, Point b, Point c, vec4 colour) {
  float nearest = min(depth_of(a), min(depth_of(b), depth_of(c)));
  draw_shape(Shape(colour, pixel_at(a), pixel_at(b), pixel_at(c), SHAPE_TRIANGLE, nearest));
}

#if DIMENSIONS == 2
// A triangle of the given length that points along `heading`.
void draw_arrow(vec2 position, vec2 heading, float size, vec3 colour) {
  if (size < 4.0 * camera.units_per_pixel) {
    draw_ball(position, 0.24 * size, colour);
    return;
  }
  vec2 ahead = size * (heading == vec2(0) ? vec2(1, 0) : unit(heading));
  vec2 tail = position - 0.4 * ahead, aside = 0.26 * vec2(-ahead.y, ahead.x);
  draw_triangle(position + 0.6 * ahead, tail + aside, tail - aside, vec4(colour, 1));
}
#else
// Shapes for the pass's `trace` function wait here, in tiles that each get a workgroup.
const int TILE_SIDE = 64;
struct Tile { uint slot, first, end; };
buffer tile_queue {
  uvec3 tile_groups;
  uint tile_arrivals;
  Tile queued_tiles[];
};

uint pack_pixel(ivec2 pixel) { return uint(pixel.x - camera.corner_.x | pixel.y - camera.corner_.y << 16); }
ivec2 unpack_pixel(uint bits) { return camera.corner_ + ivec2(bits & 0xffffu, bits >> 16); }

// Draws the agent with the pass's `trace` function, which may give any shape that fits in this ball.
void draw_traced(vec3 centre, float radius) {
  drew_a_shape_ = true;
  ivec4 bounds = ball_bounds(centre, radius);
  for (ivec2 first = bounds.xy; all(lessThan(first, bounds.zw));) {
    uint place = atomicAdd(tile_arrivals, 1u);
    if (place >= uint(queued_tiles.length())) {
      report_fault_(TOO_MANY_SHAPES_);
      break;
    }
    queued_tiles[place] = Tile(drawn_slot, pack_pixel(first), pack_pixel(min(first + TILE_SIDE, bounds.zw)));
    atomicMax(tile_groups.x, min(place + 1u, MOST_GROUPS_));
    first.x += TILE_SIDE;
    if (first.x >= bounds.z) first = ivec2(bounds.x, first.y + TILE_SIDE);
  }
}
#endif
