// The texels of a grid, or the cells of a lattice, are numbered along x first.

// NO_ID for one outside.
uint place_number_(ivec3 place, ivec3 size) {
  bool inside = all(lessThan(uvec3(place), uvec3(size)));
  return inside ? uint((place.z * size.y + place.y) * size.x + place.x) : NO_ID;
}

uint place_number_(ivec2 place, ivec2 size) { return place_number_(ivec3(place, 0), ivec3(size, 1)); }

ivec2 numbered_place_(uint number, ivec2 size) { return ivec2(number % uint(size.x), number / uint(size.x)); }

ivec3 numbered_place_(uint number, ivec3 size) {
  return ivec3(number % uint(size.x), numbered_place_(number / uint(size.x), size.yz));
}
