// Lines for links, which may be long and very many. One costs its length, where draw_line() costs its
// bounding box.

// A thicker or longer line is left to rasterise().
const float MOST_WALKED_RADIUS_ = 3.0, MOST_WALKED_PIXELS_ = 16384.0;
// Of lines that are fainter, only so many are drawn at this opacity as give the same ink on average.
const float FAINTEST_LINK_ = 0.04;

// Inks the pixels beside a line, column by column, or row by row if it is steep.
void walk_line_(Shape shape) {
  ivec4 bounds = shape_bounds(shape);
  vec2 a = shape.a, ab = shape.b - shape.a;
  bool steep = abs(ab.y) > abs(ab.x);
  if (steep) {
    bounds = bounds.yxwz;
    a = a.yx;
    ab = ab.yx;
  }
  if (!(abs(ab.x) > 1e-3) || bounds.y >= bounds.w) return;
  float slope = ab.y / ab.x, reach = (shape.c.x + 0.5) * sqrt(1.0 + slope * slope);
  if (shape.c.x > MOST_WALKED_RADIUS_ || float(bounds.z - bounds.x) * 2.0 * reach > MOST_WALKED_PIXELS_) {
    rasterise(shape);
    return;
  }
  for (int x = bounds.x; x < bounds.z; ++x) {
    float middle = a.y + slope * (float(x) + 0.5 - a.x);
    ivec2 span = ivec2(clamp(floor(middle + vec2(-reach, reach) + 0.5), float(bounds.y), float(bounds.w)));
    for (int y = span.x; y < span.y; ++y) add_ink(shape, steep ? ivec2(y, x) : ivec2(x, y));
  }
}

// A line that is at least a pixel wide. It goes the short way round a wrapping world.
void draw_link(Point from, Point to, float width, vec3 colour, float opacity) {
  if (opacity < FAINTEST_LINK_) {
    if (unit_interval(pcg4d(uvec4(random_stream, 0, 0, 0))).x * FAINTEST_LINK_ >= opacity) return;
    opacity = FAINTEST_LINK_;
  }
  if (DEPTH_ONLY == 1 && opacity <= 0.9) return;
  Point offset = offset_between(from, to);
#if DIMENSIONS == 2
  vec2 a = pixel_at(from), b = pixel_at(from + offset);
  vec2 style = vec2(max(0.5 * width / camera.units_per_pixel, 0.5), 1);
  Copies_ copies = copies_of_(0.5 * (a + b), 0.5 * distance(a, b) + style.x);
  for (int i = 0; i < number_of_(copies); ++i) {
    vec2 move = shift_of_(copies, i);
    walk_line_(Shape(vec4(colour, opacity), a + move, b + move, style, SHAPE_LINE, 0.0));
  }
#else
  for (int part = offset == to - from ? 1 : 0; part < 2; ++part) {
    Point a = part == 1 ? from : to - offset, b = a + offset, middle = a + 0.5 * offset;
    if (min(depth_of(a), depth_of(b)) <= 0.01 * camera.distance) continue;
    vec2 style = vec2(max(0.5 * width / units_per_pixel_at(middle), 0.5), 1);
    walk_line_(Shape(vec4(colour, opacity), pixel_at(a), pixel_at(b), style, SHAPE_LINE, depth_of(middle)));
  }
#endif
}

// The opacity, up to 1, at which `count` thin lines of this length would leave the world about half lit.
float link_opacity(Point from, Point to, uint count) {
  float room = 0.5 * world_size.x * world_size.y / camera.units_per_pixel;
  return min(1.0, room / max(float(count) * length(offset_between(from, to)), 1e-20));
}
