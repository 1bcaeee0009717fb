// For kernels that run as one workgroup, because their stages are too small for a dispatch each.

layout(local_size_x = LANES) in;

int lane = int(gl_LocalInvocationID.x);

// Shares the texels of an image of this size among the lanes. The division is in floats, where it
// is fast, and exact for any size that the solver accepts.
#define for_each_texel(texel, size) \
  for (ivec2 texel = texel_after(ivec2(0), lane, size.x); texel.y < size.y; texel = texel_after(texel, LANES, size.x))

ivec2 texel_after(ivec2 texel, int steps, int width) {
  int rows = int((float(texel.x + steps) + 0.5) / float(width));
  return texel + ivec2(steps - rows * width, rows);
}

// Waits for all lanes, and for what they have stored.
void synchronise() {
  memoryBarrierImage();
  barrier();
}

const int BRANCHES = LANES >= 256 ? 16 : 4;
shared float lane_values[LANES];
shared float branch_sums[BRANCHES];

// The sum over all lanes, by a fixed tree. It synchronises them too.
float sum_over_lanes(float value) {
  lane_values[lane] = value;
  synchronise();
  float branch = 0.0, sum = 0.0;
  for (int i = lane < BRANCHES ? lane : LANES; i < LANES; i += BRANCHES) branch += lane_values[i];
  if (lane < BRANCHES) branch_sums[lane] = branch;
  barrier();
  for (int i = 0; i < BRANCHES; ++i) sum += branch_sums[i];
  return sum;
}
