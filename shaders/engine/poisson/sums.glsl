// Sums of floats in a fixed order, four side by side. Each workgroup of one kernel stores a partial
// sum, condense.comp makes them few, and a later kernel adds those up.

buffer partial_sums { vec4 sums[]; };

const int BRANCHES = LANES >= 256 ? 16 : LANES >= 64 ? 8 : 4;
shared vec4 lane_values[LANES];
shared vec4 branch_sums[BRANCHES];
shared vec4 group_sum;

vec4 sum_over_lanes(vec4 value) {
  lane_values[lane] = value;
  barrier();
  vec4 branch = vec4(0), sum = vec4(0);
  for (int i = lane < BRANCHES ? lane : LANES; i < LANES; i += BRANCHES) branch += lane_values[i];
  if (lane < BRANCHES) branch_sums[lane] = branch;
  barrier();
  for (int i = lane == 0 ? 0 : BRANCHES; i < BRANCHES; ++i) sum += branch_sums[i];
  if (lane == 0) group_sum = sum;
  barrier();
  return group_sum;
}

void store_partial_sum(uint index, vec4 own) {
  vec4 sum = sum_over_lanes(own);
  if (lane == 0) sums[index] = sum;
}

vec4 total_of_partial_sums() {
  vec4 own = vec4(0);
  for (int i = lane; i < OPAQUE(arguments.sum_count); i += LANES) own += sums[i];
  return sum_over_lanes(own);
}
