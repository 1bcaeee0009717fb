// How lib/neighbours.glsl finds neighbours in a world of up to 128 agents: from a bit for each.

// Those within the pass's radius, by slot. The engine sets it before it calls the function.
uvec4 within_reach_;

// The bits of the slots that are yet to be visited, from `first` on.
struct Search_ {
  uvec4 left;
  uint first;
};

uvec4 bit_of_slot_(uint slot) { return uvec4(equal(uvec4(slot / 32u), uvec4(0, 1, 2, 3))) << slot % 32u; }

bool in_range_(Search_ search) { return (search.left.x | search.left.y | search.left.z | search.left.w) != 0u; }

// Each lane goes straight to its own next neighbour, so none waits for another's empty words.
uint take_slot_(inout Search_ search) {
  bool two_empty = (search.left.x | search.left.y) == 0u;
  search.left = two_empty ? uvec4(search.left.zw, 0, 0) : search.left;
  bool one_empty = search.left.x == 0u;
  search.left = one_empty ? uvec4(search.left.yzw, 0) : search.left;
  search.first += (two_empty ? 64u : 0u) + (one_empty ? 32u : 0u);
  uint lowest = search.left.x & -search.left.x;
  search.left.x ^= lowest;
  // Conversion to float finds the bit faster than findLSB.
  return search.first + (floatBitsToUint(float(int(lowest))) >> 23 & 0xffu) - 127u;
}
