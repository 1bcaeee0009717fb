#version 450
// Gives each agent a colour for one of its values. A first stage may find the range of the values:
//   tint = ramp((value - least) / (most - least))
// Whole numbers in a narrow range take a colour each, which does not depend on the range:
//   tint = categories[value mod 8]
// Legend::Scale, in server/render/legend.cpp, must agree.

#define ARGUMENTS uint stride; uint word; uint type; uint measure; float factor;
#include "prelude.glsl"

layout(local_size_x = AGENT_GROUP_SIZE) in;

// As in model.proto.
const uint NO_COLUMN_ = 0u, DATA_TYPE_UINT_ = 5u, DATA_TYPE_INT_ = 6u, DATA_TYPE_BOOL_ = 7u;
// What the value is: the word itself, that as an angle, or the length or angle of a vector.
const uint WORD_ = 0u, WRAPPED_ = 1u, LENGTH_ = 2u, ANGLE_ = 3u;
const uint CATEGORIES_ = 8u;

readonly buffer field { uint field_words[]; };
readonly buffer tinted_population { uvec3 tinted_groups; uint tinted_count; };
readonly buffer tint_palette { uint ramp[6], ramp_stops, categorical; float least_span; uint categories[CATEGORIES_], no_value; };
buffer value_range { uint most_key, least_key; };
ARRAY_uint(, tints_);

uint column_type = OPAQUE(arguments.type), measure = OPAQUE(arguments.measure);

// False if the agent has none: its kind lacks the column, or it holds NO_ID or is not finite.
bool read_value(uint slot, out float value) {
  uint first = slot * arguments.stride + arguments.word, bits = field_words[first];
  value = column_type < DATA_TYPE_UINT_ ? uintBitsToFloat(bits) : column_type == DATA_TYPE_INT_ ? float(int(bits)) : float(bits);
  if (measure == WRAPPED_) value = wrap_angle(value);
  if (measure >= LENGTH_) {
    vec3 vector = vec3(value, uintBitsToFloat(field_words[first + 1u]), 0);
    if (DIMENSIONS == 3) vector.z = uintBitsToFloat(field_words[first + 2u]);
    // In 3D, y is up, and a heading is a bearing.
    value = measure == LENGTH_ ? length(vector) * arguments.factor : angle_of(vec2(vector.x, vector[DIMENSIONS - 1]));
  }
  if (column_type == DATA_TYPE_UINT_) return bits != NO_ID;
  return column_type != NO_COLUMN_ && (column_type > DATA_TYPE_UINT_ || (bits >> 23 & 0xffu) != 0xffu);
}

uint to_sortable(float value) { return bits_of(value) ^ (bits_of(value) >> 31 == 1u ? ~0u : 1u << 31); }
float from_sortable(uint key) { return uintBitsToFloat(key ^ (key >> 31 == 1u ? 1u << 31 : ~0u)); }

#ifdef FIND_RANGE
// Few agents widen the range, so the test spares nearly all the atomics.
void widen_range(uint least, uint most) {
  if (most > most_key) atomicMax(most_key, most);
  if (~least > least_key) atomicMax(least_key, ~least);
}

void visit(uint slot) {
  float value;
  if (!read_value(slot, value)) return;
  bool flag = column_type == DATA_TYPE_BOOL_;
  widen_range(to_sortable(flag ? 0.0 : value), to_sortable(flag ? 1.0 : value));
}
#else
uint tint_of(float value) {
  float least = from_sortable(~least_key), most = from_sortable(most_key);
  if (categorical != 0u && most - least < float(CATEGORIES_)) {
    return categories[uint(mod(value, float(CATEGORIES_)))];
  }
  // Halves, for the whole span may be too much for a float.
  float span = 0.5 * most - 0.5 * least;
  float along = float(ramp_stops - 1u) * (abs(span) > 0.5 * least_span * abs(most) ? clamp((0.5 * value - 0.5 * least) / span, 0.0, 1.0) : 0.5);
  uint stop = min(uint(along), ramp_stops - 2u);
  return packUnorm4x8(mix(unpackUnorm4x8(ramp[stop]), unpackUnorm4x8(ramp[stop + 1u]), along - float(stop)));
}

void visit(uint slot) {
  float value;
  uint tint = no_value;
  if (read_value(slot, value)) tint = tint_of(value);
  STORE(tints_, slot, tint);
}
#endif

void main() {
  if (invocation_index() < tinted_count) visit(invocation_index());
}
