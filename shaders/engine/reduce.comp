#version 450
// Combines values from many items into a few totals, with the same result in any order.
//   total.xyz = sum of trunc(value 2^32), a 96-bit integer in two's complement, low word first
//   total.w   = the greatest value, as bits that sort like it, or ~0 if any was not finite
// Values are held below 2^35 and there are at most 2^28 items, so the sum cannot overflow.
// The generated items.glsl has `uint item_count()` and `void measure(uint item)`.

#define ARGUMENTS uint first_total;
#include "model.glsl"

layout(local_size_x = GROUP_SIZE) in;

buffer totals { uvec4 device_totals[]; };
shared uvec4 group_totals[TOTALS];
uvec4 own_totals[TOTALS];

uvec3 add_wide(uvec3 a, uvec3 b) {
  uint low_carry, middle_carry, carried_carry;
  uint low = uaddCarry(a.x, b.x, low_carry);
  uint middle = uaddCarry(uaddCarry(a.y, b.y, middle_carry), low_carry, carried_carry);
  return uvec3(low, middle, a.z + b.z + middle_carry + carried_carry);
}

void add_value(uint total, float value) {
  const float WORD = 4294967296.0;
  float size = abs(value), whole = floor(size), high = floor(whole / WORD);
  uvec3 wide = uvec3((size - whole) * WORD, whole - high * WORD, high);
  if (value < 0.0) wide = add_wide(~wide, uvec3(1, 0, 0));
  uint bits = bits_of(value);
  uint sortable = bits ^ (bits >> 31 == 1u ? ~0u : 1u << 31);
  if (bits_of(size) >= bits_of(8.0 * WORD)) sortable = ~0u;
  own_totals[total] = uvec4(add_wide(own_totals[total].xyz, wide), max(own_totals[total].w, sortable));
}

void add_vector(uint total, vec3 value) {
  for (uint i = 0u; i < 3u; ++i) add_value(total + i, value[i]);
}
void add_vector(uint total, vec2 value) { add_vector(total, vec3(value, 0)); }

// The state hash is the low 64 bits of the sum of each item's hash.
uvec4 mix_in(uvec4 hash, uvec4 bits) { return pcg4d(hash ^ bits); }
uvec4 mix_in(uvec4 hash, uvec3 bits) { return mix_in(hash, uvec4(bits, 0)); }
uvec4 mix_in(uvec4 hash, uvec2 bits) { return mix_in(hash, uvec4(bits, 0, 0)); }
uvec4 mix_in(uvec4 hash, uint bits) { return mix_in(hash, uvec4(bits, 0, 0, 0)); }
void add_hash(uvec4 hash) {
  own_totals[0].xyz = add_wide(own_totals[0].xyz, uvec3(hash.xy ^ hash.zw >> 16, 0));
}

ivec2 texel_of(uint item, ivec2 size) { return ivec2(item % uint(size.x), item / uint(size.x)); }

#include "items.glsl"

// Whoever makes a word wrap carries into the next, so the order of arrival cannot matter.
#define ATOMIC_MERGE(target, value) { \
    uvec3 carry = add_wide(uvec3(0, value.yz), uvec3(0, atomicAdd(target.x, value.x) > ~value.x, 0)); \
    atomicAdd(target.z, carry.z + uint(atomicAdd(target.y, carry.y) > ~carry.y)); \
    atomicMax(target.w, value.w); }

void main() {
  uint lane = gl_LocalInvocationID.x;
  for (uint i = lane; i < TOTALS; i += GROUP_SIZE) group_totals[i] = uvec4(0);
  for (uint i = 0u; i < TOTALS; ++i) own_totals[i] = uvec4(0);
  barrier();

  uint first = group_index() * ITEMS_PER_GROUP, end = min(first + ITEMS_PER_GROUP, item_count());
  for (uint item = first + lane; item < end; item += GROUP_SIZE) measure(item);
  for (uint i = 0u; i < TOTALS; ++i) ATOMIC_MERGE(group_totals[i], own_totals[i]);
  barrier();

  for (uint i = lane; i < TOTALS; i += GROUP_SIZE) {
    ATOMIC_MERGE(device_totals[arguments.first_total + i], group_totals[i]);
  }
}
