// Exact counts of the agents on each texel, in one word: species s has the ten bits from 1 + 10 s.
// A counter that wraps carries into the next. Each carry is listed and then booked in `carried`, so
//   count_s = its ten bits + 1024 carried_s - carried_(s-1)
// whatever the order of arrival. Such crowded texels are rare, and settle in a pass of their own.

const uint TALLY_BITS = 10u, CROWDED = 1u;
const uvec3 FIRST_BITS = uvec3(1, 11, 21);
// An entry of `carries` is a texel's index, with a bit above it for each counter that wrapped.
// The largest map, of 16,000 x 16,000 texels, has fewer than 2^28.
const uint INDEX_BITS = 28u, NO_CARRY = 0u;

void count_visit(ivec2 texel, uint species) {
  uint one = 2u << TALLY_BITS * species, before = imageAtomicAdd(grid_tally, ivec3(texel, 0), one);
  uvec3 wrapped = uvec3(before ^ one ^ (before + one)) >> (FIRST_BITS + TALLY_BITS) & 1u;
  uint counters = wrapped.x | wrapped.y << 1 | wrapped.z << 2;
  if (counters == 0u) return;
  carries[imageAtomicAdd(grid_carry_count, ivec3(0), 1u)] = counters << INDEX_BITS | uint(texel.y * tally_size().x + texel.x);
}

ivec2 texel_of_carry(uint carry) {
  int index = int(carry % (1u << INDEX_BITS));
  return ivec2(index % tally_size().x, index / tally_size().x);
}

ivec3 counters_of(uint tally) { return ivec3(uvec3(tally) >> FIRST_BITS & ((1u << TALLY_BITS) - 1u)); }

// Leaves one entry for each crowded texel.
void book_carries(uint entry) {
  uint carry = entry < carry_count_at(ivec2(0), 0u) ? carries[entry] : NO_CARRY;
  carries[entry] = NO_CARRY;
  if (carry == NO_CARRY) return;
  ivec2 texel = texel_of_carry(carry);
  for (uint s = 0u; s < SPECIES; ++s) add_carried(texel, s, carry >> (INDEX_BITS + s) & 1u);
  if ((imageAtomicOr(grid_tally, ivec3(texel, 0), CROWDED) & CROWDED) == 0u) carries[entry] = carry;
}

// The counts on a crowded texel. It can be asked once in a step.
vec3 take_crowd(ivec2 texel) {
  ivec3 wraps = ivec3(carried_at(texel, 0u), carried_at(texel, 1u), carried_at(texel, 2u));
  for (uint s = 0u; s < SPECIES; ++s) store_carried(texel, s, 0u);
  return vec3(counters_of(tally_at(texel, 0u)) + (wraps << TALLY_BITS) - ivec3(0, wraps.xy));
}
