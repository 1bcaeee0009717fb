#version 450
// Combines values from many items into a few totals, with the same result in any order.
// See totals.glsl.
// The generated items.glsl has `uint item_count()` and `void measure(uint item)`.

#define ARGUMENTS uint first_total; uint items_per_group;
#include "model.glsl"
#include "engine/totals.glsl"

layout(local_size_x = GROUP_SIZE) in;

// It takes the values from 2^-32 to 2^32, so each invocation keeps one of its own.
const uint USUAL_BIN_ = 2u;

shared uvec4 group_bins_[TOTALS * BINS_];
// Totals past these hold tallies, which go straight to the group's bins.
shared uint group_greatest_[OWN_TOTALS_], group_counts_[OWN_TOTALS_];
uvec4 own_bins_[OWN_TOTALS_];
uint own_greatest_[OWN_TOTALS_], own_counts_[OWN_TOTALS_];
// The bits of the present item's values for other bins.
uint unusual_[OWN_TOTALS_], any_unusual_ = 0u;

readonly buffer bin_edges { float bin_edges_[]; };

uvec4 add_wide(uvec4 a, uvec4 b) {
  uvec4 carries, sum = uaddCarry(a, b, carries);
  carries.y += uint(carries.x == 1u && sum.y == ~0u);
  carries.z += uint(carries.y == 1u && sum.z == ~0u);
  return sum + uvec4(0, carries.xyz);
}

// Whoever makes a word wrap carries into the next, so the order of arrival cannot matter.
#define ATOMIC_ADD_WIDE_(target, value) { \
    uvec4 rest = value; \
    rest = add_wide(rest, uvec4(0, atomicAdd(target.x, rest.x) > ~rest.x, 0, 0)); \
    rest = add_wide(rest, uvec4(0, 0, atomicAdd(target.y, rest.y) > ~rest.y, 0)); \
    atomicAdd(target.w, rest.w + uint(atomicAdd(target.z, rest.z) > ~rest.z)); }

// The bin of a float, given by its bits, and what it adds there.
uint bin_of_(uint bits) { return ((bits >> 23 & 0xffu) + 33u) >> 6; }
uvec4 widened_(uint bits) {
  uint exponent = bits >> 23 & 0xffu;
  uint mantissa = (bits & 0x7fffffu) | min(exponent, 1u) << 23, place = max(exponent, 1u) + 33u;
  uint shift = place & 31u;
  uvec2 shifted = uvec2(mantissa << shift, mantissa >> 1 >> (31u - shift));
  uvec4 wide = (place & 32u) == 0u ? uvec4(shifted, 0, 0) : uvec4(0, shifted, 0);
  return bits >> 31 == 1u ? add_wide(~wide, uvec4(1, 0, 0, 0)) : wide;
}

bool is_finite_(float value) { return (bits_of(value) >> 23 & 0xffu) != 0xffu; }

void count_item_(uint total) { ++own_counts_[total]; }

// With a `flip` of ~0 they find the least value, and with 0 the greatest.
void raise_whole_(uint total, uint value, uint flip) { own_greatest_[total] = max(own_greatest_[total], value ^ flip); }
void raise_whole_(uint total, int value, uint flip) { raise_whole_(total, uint(value) ^ 1u << 31, flip); }
void raise_float_(uint total, float value, uint flip) {
  uint bits = bits_of(value), sortable = bits ^ (bits >> 31 == 1u ? ~0u : 1u << 31);
  raise_whole_(total, is_finite_(value) ? sortable : ~flip, flip);
}

void add_value(uint total, float value) {
  if (!is_finite_(value)) own_greatest_[total] = ~0u;
  uint bits = bits_of(value);
  uint usual = bin_of_(bits) == USUAL_BIN_ ? bits : 0u;
  own_bins_[total] = add_wide(own_bins_[total], widened_(usual));
  unusual_[total] = bits ^ usual;
  any_unusual_ |= unusual_[total] << 1;
}

// Whole numbers keep all their 32 bits.
void add_value(uint total, uint value) {
  own_bins_[total] = add_wide(own_bins_[total], uvec4(0, value << 23, value >> 9, 0));
}
void add_value(uint total, int value) {
  own_bins_[total] = add_wide(own_bins_[total], uvec4(0, value << 23, value >> 9, value >> 31));
}

// With x = a + b / 2^11, where a and b have 12 bits each, no product is rounded:
//   x^2 = a^2 + a b / 2^10 + b^2 / 2^22
void add_with_square_(uint total, float x) {
  precise float a = uintBitsToFloat(bits_of(x) & ~0xfffu), b = (x - a) * 2048.0;
  precise vec3 parts = vec3(a * a, a * b, b * b);
  add_value(total, x);
  add_value(total + 1u, parts.x);
  add_value(total + 2u, parts.y);
  add_value(total + 3u, parts.z);
}

// A value's tally is the number of edges that it has reached, but the last bin holds its upper edge too.
void tally_(uint total, uint first_edge, uint bins, float value) {
  uint reached = 0u;
  for (uint stride = 1u << findMSB(bins); stride > 0u; stride >>= 1) {
    if (reached + stride <= bins && value >= bin_edges_[first_edge + min(reached + stride, bins) - 1u]) reached += stride;
  }
  uint tally = !is_finite_(value) ? bins + 2u : value > bin_edges_[first_edge + bins] ? bins + 1u : reached;
  atomicAdd(group_bins_[total * BINS_ + tally / 4u][tally % 4u], 1u);
}

// One loop serves all totals, for a copy of the atomics in each add_value overwhelms some compilers.
void add_unusual_values_() {
  for (uint i = 0u; any_unusual_ != 0u && i < OWN_TOTALS_; ++i) {
    uint bits = unusual_[i];
    unusual_[i] = 0u;
    if (bits << 1 != 0u) ATOMIC_ADD_WIDE_(group_bins_[i * BINS_ + bin_of_(bits)], widened_(bits));
  }
  any_unusual_ = 0u;
}

void add_vector(uint total, vec3 value) {
  add_value(total, value.x);
  add_value(total + 1u, value.y);
  add_value(total + 2u, value.z);
}
void add_vector(uint total, vec2 value) {
  add_value(total, value.x);
  add_value(total + 1u, value.y);
}

// The state hash is the low 64 bits of the sum of each item's hash.
uvec4 mix_in(uvec4 hash, uvec4 bits) { return pcg4d(hash ^ bits); }
uvec4 mix_in(uvec4 hash, uvec3 bits) { return mix_in(hash, uvec4(bits, 0)); }
uvec4 mix_in(uvec4 hash, uvec2 bits) { return mix_in(hash, uvec4(bits, 0, 0)); }
uvec4 mix_in(uvec4 hash, uint bits) { return mix_in(hash, uvec4(bits, 0, 0, 0)); }
void add_hash(uvec4 hash) { own_bins_[0] = add_wide(own_bins_[0], uvec4(hash.xy ^ hash.zw >> 16, 0, 0)); }

#include "items.glsl"

void main() {
  uint lane = gl_LocalInvocationID.x;
  for (uint i = lane; i < TOTALS * BINS_; i += GROUP_SIZE) group_bins_[i] = uvec4(0);
  for (uint i = lane; i < OWN_TOTALS_; i += GROUP_SIZE) group_greatest_[i] = group_counts_[i] = 0u;
  for (uint i = 0u; i < OWN_TOTALS_; ++i) {
    own_bins_[i] = uvec4(0);
    own_greatest_[i] = own_counts_[i] = unusual_[i] = 0u;
  }
  barrier();

  uint share = OPAQUE(arguments.items_per_group);
  uint first = group_index() * share, end = min(first + share, item_count());
  for (uint item = first + lane; item < end;) {
    for (; item < end && any_unusual_ == 0u; item += GROUP_SIZE) measure(item);
    add_unusual_values_();
  }
  for (uint i = 0u; i < OWN_TOTALS_; ++i) {
    ATOMIC_ADD_WIDE_(group_bins_[i * BINS_ + USUAL_BIN_], own_bins_[i]);
    atomicMax(group_greatest_[i], own_greatest_[i]);
    if (own_counts_[i] != 0u) atomicAdd(group_counts_[i], own_counts_[i]);
  }
  barrier();

  for (uint i = lane; i < OWN_TOTALS_; i += GROUP_SIZE) {
    atomicMax(device_totals[arguments.first_total + i].greatest, group_greatest_[i]);
    if (group_counts_[i] != 0u) atomicAdd(device_totals[arguments.first_total + i].count, group_counts_[i]);
  }
  for (uint i = lane; i < TOTALS * BINS_; i += GROUP_SIZE) {
    uint total = i / BINS_, bin = i % BINS_;
    if (group_bins_[i] != uvec4(0)) {
      ATOMIC_ADD_WIDE_(device_totals[arguments.first_total + total].bins[bin], group_bins_[i]);
    }
  }
}
