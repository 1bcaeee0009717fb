#version 450
// Combines values from many items into a few totals, with the same result in any order.
//
// Sums are exact. A float is m 2^(e - 150), with a 24-bit m and e from 1 to 254. With
// e + 33 = 64 b + s, it adds m 2^s to bin b of its total, a 128-bit integer in two's complement:
//   sum      = the sum over b of bins[b] 2^(64 b - 183)
//   greatest = the greatest value, as bits that sort like it, or ~0 if any was not finite
// There are at most 2^30 items, so no bin can overflow.
// The generated items.glsl has `uint item_count()` and `void measure(uint item)`.

#define ARGUMENTS uint first_total; uint items_per_group;
#include "model.glsl"

layout(local_size_x = GROUP_SIZE) in;

const uint BINS_ = 5u;
// It takes the values from 2^-32 to 2^32, so each invocation keeps one of its own.
const uint USUAL_BIN_ = 2u;

struct Total_ {
  uvec4 bins[BINS_];
  uint greatest;
};
buffer totals { Total_ device_totals[]; };
shared uvec4 group_bins_[TOTALS * BINS_];
shared uint group_greatest_[TOTALS];
uvec4 own_bins_[TOTALS];
uint own_greatest_[TOTALS];
// The bits of the present item's values for other bins.
uint unusual_[TOTALS], any_unusual_ = 0u;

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

void add_value(uint total, float value) {
  uint bits = bits_of(value), sortable = bits ^ (bits >> 31 == 1u ? ~0u : 1u << 31);
  own_greatest_[total] = max(own_greatest_[total], (bits >> 23 & 0xffu) == 0xffu ? ~0u : sortable);
  uint usual = bin_of_(bits) == USUAL_BIN_ ? bits : 0u;
  own_bins_[total] = add_wide(own_bins_[total], widened_(usual));
  unusual_[total] = bits ^ usual;
  any_unusual_ |= unusual_[total] << 1;
}

// One loop serves all totals, for a copy of the atomics in each add_value overwhelms some compilers.
void add_unusual_values_() {
  for (uint i = 0u; any_unusual_ != 0u && i < TOTALS; ++i) {
    uint bits = unusual_[i];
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
  for (uint i = lane; i < TOTALS; i += GROUP_SIZE) group_greatest_[i] = 0u;
  for (uint i = 0u; i < TOTALS; ++i) {
    own_bins_[i] = uvec4(0);
    own_greatest_[i] = unusual_[i] = 0u;
  }
  barrier();

  uint share = OPAQUE(arguments.items_per_group);
  uint first = group_index() * share, end = min(first + share, item_count());
  for (uint item = first + lane; item < end;) {
    for (; item < end && any_unusual_ == 0u; item += GROUP_SIZE) measure(item);
    add_unusual_values_();
  }
  for (uint i = 0u; i < TOTALS; ++i) {
    ATOMIC_ADD_WIDE_(group_bins_[i * BINS_ + USUAL_BIN_], own_bins_[i]);
    atomicMax(group_greatest_[i], own_greatest_[i]);
  }
  barrier();

  for (uint i = lane; i < TOTALS * BINS_; i += GROUP_SIZE) {
    uint total = i / BINS_, bin = i % BINS_;
    if (bin == 0u) atomicMax(device_totals[arguments.first_total + total].greatest, group_greatest_[total]);
    if (group_bins_[i] != uvec4(0)) {
      ATOMIC_ADD_WIDE_(device_totals[arguments.first_total + total].bins[bin], group_bins_[i]);
    }
  }
}
