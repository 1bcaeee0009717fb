// The edges of the world.

// The values of engine::Boundary.
const uint WRAP_ = 0u, REFLECT_ = 1u, OPEN_ = 2u;

// If the manifest fixes the boundary, the compiler drops the code for the other kinds.
#ifdef FIXED_BOUNDARY_
bool boundary_is_(uint kind) { return kind == FIXED_BOUNDARY_; }
#else
bool boundary_is_(uint kind) { return kind == world_boundary; }
#endif

bool world_wraps() { return boundary_is_(WRAP_); }
bool world_is_open() { return boundary_is_(OPEN_); }

// The last position before the far edges.
Point world_last() { return uintBitsToFloat(floatBitsToUint(world_size) - 1u); }

// The clamp catches rounding: -1e-9 + size is size.
Point wrapped(Point position) {
  return clamp(position - world_size * floor(position / world_size), Point(0), world_last());
}

// Brings a position back into the world. A wall mirrors it, and its velocity too.
void confine(inout Point position, inout Point velocity) {
  if (world_wraps()) {
    position = wrapped(position);
  } else if (!world_is_open()) {
    Point crossings = floor(position / world_size);
    Point mirrored = mod(crossings, 2.0);
    Point rest = position - world_size * crossings;
    position = clamp(mirrored * world_size + (1.0 - 2.0 * mirrored) * rest, Point(0), world_last());
    velocity *= 1.0 - 2.0 * mirrored;
  }
}

void confine(inout Point position) {
  Point velocity = Point(0);
  confine(position, velocity);
}

#if DIMENSIONS == 2
// The same for a heading, which it also brings into -PI to PI.
void confine(inout vec2 position, inout float heading) {
  vec2 mirror = vec2(1);
  confine(position, mirror);
  heading = wrap_angle(mirror.y * (mirror.x < 0.0 ? PI - heading : heading));
}
#endif

// Zero unless the world wraps, so that loops over other agents need neither a test nor a division.
Point laps_per_unit_ = world_wraps() ? 1.0 / world_size : Point(0);

// The short way round, for the difference of two positions.
Point short_way(Point offset) { return offset - world_size * roundEven(offset * laps_per_unit_); }

// to - from, the short way round a wrapping world.
Point offset_between(Point from, Point to) { return short_way(to - from); }

Point random_position() {
  return world_origin + min(Point(random4()) * world_size, world_last());
}

// A unit vector, with every direction as likely as any other.
Point random_unit() {
  vec2 draws = random4().xy;
#if DIMENSIONS == 2
  return direction(TAU * draws.x);
#else
  float z = 2.0 * draws.y - 1.0;
  return vec3(sqrt(1.0 - z * z) * direction(TAU * draws.x), z);
#endif
}

// The texel under a position, in a grid of this size that covers the world.
ivec2 texel_under(Point position, ivec2 size) {
  vec2 share = (position.xy - world_origin.xy) / world_size.xy;
  return clamp(ivec2(floor(share * vec2(size))), ivec2(0), size - 1);
}

// The texel that stands for one beyond the edge of a grid: wrapped, or else mirrored.
ivec2 confine_texel(ivec2 texel, ivec2 size) {
  vec2 centre = vec2(texel) + 0.5, twice = 2.0 * vec2(size);
  vec2 period = world_wraps() ? vec2(size) : twice;
  centre -= period * floor(centre * (1.0 / period));
  return ivec2(min(centre, twice - centre));
}

#if DIMENSIONS == 3
// The same two for a 3D grid.
ivec3 texel_under(vec3 position, ivec3 size) {
  return clamp(ivec3(floor((position - world_origin) / world_size * vec3(size))), ivec3(0), size - 1);
}

ivec3 confine_texel(ivec3 texel, ivec3 size) {
  return ivec3(confine_texel(texel.xy, size.xy), confine_texel(texel.zz, size.zz).x);
}
#endif
