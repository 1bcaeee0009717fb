#version 450
// Draws each agent as a disc of light that moves evenly along its path since the last step:
//   counts(pixel) += unit area weight(pixel) colour,  where the weights of one agent sum to 1
// So an agent gives the same light however fast it is, and the paths of two steps join without a mark.
// Sums of integers do not depend on the order of the agents. On paper, the colour is what the ink absorbs.

#define ARGUMENTS float counts_per_unit; float width; uint follows_path; uint on_paper; float piece; float pieces;
#include "prelude.glsl"
#include "engine/darkroom/light.glsl"
#include "engine/darkroom/srgb.glsl"

layout(local_size_x = AGENT_GROUP_SIZE) in;

ARRAY_uint(readonly, tints_);
#if DIMENSIONS == 2
ARRAY_vec2(readonly, moves);
#else
ARRAY_vec3(readonly, moves);
#endif
// A camera that follows a target sees paths relative to that.
readonly buffer earlier_camera { vec3 earlier_centre_; };

// A path that would cover more pixels is drawn in pieces, each by a dispatch of its own. One that is too
// long even for those keeps its light, and loses its older part.
const float MOST_PIECE_PIXELS_ = 8192.0;

vec3 counts_;
uint dither_key_;

// Rounding at random keeps faint light from vanishing. The factors are those of Martin Roberts's R2 sequence.
void add_light(ivec2 pixel, float weight) {
  float dither = float((dither_key_ + uint(pixel.x) * 0xc13fa9a9u + uint(pixel.y) * 0x91e10da5u) >> 22) / 1024.0;
  uvec3 counts = uvec3(counts_ * weight + dither);
  for (int i = 0; i < LAYERS_; ++i) {
    if (counts[i] != 0u) imageAtomicAdd(light_counts, ivec3(pixel - camera.corner_, i), counts[i]);
  }
}

// The area of a disc on one side of its middle, up to v from it.
float disc_area_to(float v, float radius) {
  v = clamp(v / radius, -1.0, 1.0);
  return radius * radius * (v * sqrt(1.0 - v * v) + asin(v));
}

// It walks along x, or along y if the path is steep.
void spread_light(vec2 middle, vec2 way, float radius) {
  bool steep = abs(way.y) > abs(way.x);
  vec4 tile = vec4(camera.corner_, camera.end_);
  if (steep) {
    middle = middle.yx;
    way = way.yx;
    tile = tile.yxwz;
  }
#if HAIRLINE_
  // Each column's share goes to the two pixels beside the path, as in Xiaolin Wu's lines.
  float slope = way.y * sign(way.x) / max(abs(way.x), 1.0), extent = 0.5 * max(abs(way.x), 1.0);
  float beside = 1.0;
#else
  vec2 axis = abs(way.x) > 0.01 ? normalize(way) : vec2(1, 0);
  float half_way = max(0.5 * length(way), 0.5), slope = axis.y / axis.x;
  float extent = dot(abs(axis), vec2(half_way + radius, radius + 0.5)), beside = (radius + 0.5) / abs(axis.x);
#endif
  vec2 columns = clamp(vec2(floor(middle.x - extent), ceil(middle.x + extent)), tile.x, tile.z);
  if (abs(middle.y - 0.5 * (tile.y + tile.w)) > 0.5 * (tile.w - tile.y) + extent + beside + 1.0) return;
  for (float x = columns.x; x < columns.y; ++x) {
    float on_path = middle.y + slope * (x + 0.5 - middle.x);
#if HAIRLINE_
    float share = (min(x + 1.0, middle.x + extent) - max(x, middle.x - extent)) / (2.0 * extent);
    for (int side = 0; side < 2; ++side) {
      float y = floor(on_path - 0.5) + float(side);
      float weight = y >= tile.y && y < tile.w ? share * (1.0 - abs(y + 0.5 - on_path)) : 0.0;
      add_light(ivec2(steep ? vec2(y, x) : vec2(x, y)), weight);
    }
#else
    vec2 rows = clamp(floor(on_path + vec2(-beside, beside) + 0.5), tile.y, tile.w);
    for (float y = rows.x; y < rows.y; ++y) {
      // The strip of the disc that passes over the pixel, and for how much of the way it does.
      vec2 offset = vec2(x, y) + 0.5 - middle;
      float along = abs(dot(offset, axis)), across = offset.y * axis.x - offset.x * axis.y;
      float strip = disc_area_to(across + 0.5, radius) - disc_area_to(across - 0.5, radius);
      float half_strip = max(0.5 * strip, 0.5);
      float overlap = clamp(half_way + half_strip - along, 0.0, 2.0 * min(half_way, half_strip));
      add_light(ivec2(steep ? vec2(y, x) : vec2(x, y)),
                max(strip, 0.0) / (PI * radius * radius) * overlap / (4.0 * half_way * half_strip));
    }
#endif
  }
}

vec3 light_colour(Agent agent, uint slot) {
  bool on_paper = OPAQUE(arguments.on_paper) != 0u;
#if LAYERS_ == 1
  return vec3(1);
#elif TINTED_
  vec3 colour = unpackUnorm4x8(LOAD(uint, tints_, slot)).bgr;
#else
  // A model's colours are meant for a dark ground, so on paper the pale ones lose their white.
  vec3 colour = clamp(OWN_COLOUR_, 0.0, 1.0);
  if (on_paper) colour -= least_(colour) * smoothstep(0.5, 0.9, greatest_(colour));
#endif
#if LAYERS_ != 1
  return on_paper ? 1.0 - light_of_(colour) : light_of_(colour);
#endif
}

void main() {
  uint slot = invocation_index();
  if (slot >= agent_count) return;
  Agent agent = load_agent(slot);
  // Also false for NaN.
  if (!(dot(abs(agent.position), Point(1)) < 1e30)) return;
  Point from = agent.position;
#if PATHS_
  Point move = LOAD(Point, moves, slot);
  if (OPAQUE(arguments.follows_path) != 0u && bits_of(move.x) >> 23 != 0xffu) {
    from -= move;
#if FOLLOWS_
    from += Point(camera.centre - earlier_centre_);
#endif
  }
#endif
  float radius = light_radius_(arguments.width), nearness = 1.0;
#if DIMENSIONS == 3
  if (min(depth_of(from), depth_of(agent.position)) <= 0.01 * camera.distance) return;
  nearness = min(camera.distance / depth_of(agent.position), 2.0);
  radius = light_radius_(arguments.width * nearness);
#endif
  vec2 end = pixel_at(agent.position), way = end - pixel_at(from);
  float longest = MOST_PIECE_PIXELS_ / (2.0 * radius + 2.0), piece = OPAQUE(arguments.piece);
  float pieces = clamp(ceil(length(way) / longest), 1.0, OPAQUE(arguments.pieces));
  if (piece >= pieces) return;
  way = limit(way / pieces, longest);
  vec2 middle = end - (piece + 0.5) * way;

  counts_ = arguments.counts_per_unit * light_area_(arguments.width) * nearness * nearness / pieces * light_colour(agent, slot);
  dither_key_ = pcg4d(uvec4(agent.id, step_number, 0, 0)).x;
#if DIMENSIONS == 2
  Copies_ copies = copies_of_(middle, 0.5 * length(way) + 1.5 * radius + 1.0);
  for (int i = 0; i < number_of_(copies); ++i) spread_light(middle + shift_of_(copies, i), way, radius);
#else
  spread_light(middle, way, radius);
#endif
}
