// Red-black Gauss-Seidel, over-relaxed. A half sweep does this to the cells of one colour:
//   u <- u + OVER_RELAXATION (sum of c (u_j - u) - b) / sum of c
// They read only cells of the other colour, so their order cannot matter.
//
// Each invocation keeps a patch of PATCH x PATCH cells of one tile in registers, and trades the cells
// on its rim with its neighbours between half sweeps. A workgroup hears nothing from beyond its edge,
// so with each trade one more ring of its cells goes wrong. Workgroups therefore overlap by a MARGIN
// of one cell for each trade, and store only what lies inside that, in another image.

#extension GL_EXT_control_flow_attributes : require

#include "engine/poisson/tiles.glsl"

const float OVER_RELAXATION = 1.2;
const int SWEEPS = MARGIN / 2;
const int QUADS = PATCH / 2;
const int RED = 0, BLACK = 1;

layout(local_size_x = PATCHES, local_size_y = PATCHES) in;

layout(r32f) uniform image2D level_unknowns;
layout(rgba32f) uniform image2D level_smoothed;  // u between the way down and the way up
layout(rgba32f) readonly uniform image2D level_right_side;
layout(r32f) readonly uniform image2D source_means;

#define for_each_in_square(x, y, side) \
  [[unroll]] for (int y = 0; y < side; ++y) [[unroll]] for (int x = 0; x < side; ++x)
#define for_each_cell(x, y) for_each_in_square(x, y, PATCH)
#define for_each_quad(x, y) for_each_in_square(x, y, QUADS)
#define for_each_cell_of(colour, x, y) for_each_cell(x, y) if ((x + y & 1) == colour)

// The patch's unknowns, in a ring of their neighbours.
float unknowns[PATCH + 2][PATCH + 2];
#define U(x, y) unknowns[(y) + 1][(x) + 1]
vec4 right_side[QUADS][QUADS];

ivec2 first_cell;
bool is_stored;
TileShape shape;
vec4 on_tile_edge;  // which sides of the patch are sides of its tile

bool is_finest = level_cells_per_tile == OPAQUE(arguments.finest);

void begin_patch() {
  ivec2 in_group = PATCH * ivec2(gl_LocalInvocationID.xy) - MARGIN;
  const int STORED_SIDE = PATCH * PATCHES - 2 * MARGIN;
  ivec2 place = STORED_SIDE * ivec2(gl_WorkGroupID.xy) + in_group;
  // A patch outside the grid repeats one inside. The grid's edge is a wall, so it has no effect.
  first_cell = clamp(place, ivec2(0), level_size - PATCH);
  is_stored = first_cell == place && in_group == clamp(in_group, 0, STORED_SIDE - 1);

  ivec2 tile = first_cell >> findLSB(level_cells_per_tile);
  shape = shape_of_tile(tile);
  on_tile_edge = max(sides_on_tile_edge(first_cell), sides_on_tile_edge(first_cell + PATCH - 1));
  float mean = is_finest ? imageLoad(source_means, tile).x : 0.0;
  for_each_quad(x, y) right_side[y][x] = imageLoad(level_right_side, (first_cell >> 1) + ivec2(x, y)) - mean;
}

int place_in_quad(int x, int y) { return 2 * (y & 1) + (x & 1); }

// Which sides of a cell are on the patch's rim: left, right, top, bottom.
bvec4 sides_on_rim(int x, int y) { return equal(ivec4(x, x, y, y), ivec2(0, PATCH - 1).xyxy); }

// The sides inside a patch all conduct 1, and this form lets the compiler see that.
vec4 conductances_at(int x, int y) {
  bvec4 on_rim = sides_on_rim(x, y);
  return mix(vec4(1), conductances_of(mix(vec4(0), on_tile_edge, on_rim), shape), on_rim);
}

// Taking differences first keeps the rounding error small when the potential is large.
float residual_at(int x, int y) {
  vec4 around = vec4(U(x - 1, y), U(x + 1, y), U(x, y - 1), U(x, y + 1));
  return right_side[y >> 1][x >> 1][place_in_quad(x, y)] - dot(conductances_at(x, y), around - U(x, y));
}

void relax(int colour) {
  for_each_cell_of(colour, x, y) {
    U(x, y) -= residual_at(x, y) * (OVER_RELAXATION / dot(conductances_at(x, y), vec4(1)));
  }
}

// A patch offers two vectors for each colour: its cells on the left and right, and those at the top
// and bottom.
#ifdef TEXEL_BUFFERS
// A driver that is slow to read storage buffers is as slow with shared memory.
layout(rgba32f) coherent uniform image2DArray patch_rims;

void offer(int slot, vec4 cells) { imageStore(patch_rims, ivec3(gl_GlobalInvocationID.xy, slot), cells); }

vec4 offered(int slot, ivec2 lane) {
  return imageLoad(patch_rims, ivec3(PATCHES * ivec2(gl_WorkGroupID.xy) + lane, slot));
}

void wait_for_offers() {
  memoryBarrierImage();
  barrier();
}
#else
shared vec4 patch_rims[4][PATCHES][PATCHES];

void offer(int slot, vec4 cells) { patch_rims[slot][gl_LocalInvocationID.y][gl_LocalInvocationID.x] = cells; }

vec4 offered(int slot, ivec2 lane) { return patch_rims[slot][lane.y][lane.x]; }

void wait_for_offers() { barrier(); }
#endif

vec4 offered_beside(int slot, int x, int y) {
  return offered(slot, (ivec2(gl_LocalInvocationID.xy) + ivec2(x, y)) & (PATCHES - 1));
}

// Brings the ring's cells of one colour up to date. The colours must take turns, so that the barrier
// of one trade also ends the reads of the trade before.
void trade(int colour) {
  vec4 across = vec4(0), down = vec4(0);
  [[unroll]] for (int i = 0; i < QUADS; ++i) {
    int near = 2 * i + colour, far = near ^ 1;
    across[i] = U(0, near);
    across[2 + i] = U(PATCH - 1, far);
    down[i] = U(near, 0);
    down[2 + i] = U(far, PATCH - 1);
  }
  offer(2 * colour, across);
  offer(2 * colour + 1, down);
  wait_for_offers();
  vec4 left = offered_beside(2 * colour, -1, 0), right = offered_beside(2 * colour, 1, 0);
  vec4 above = offered_beside(2 * colour + 1, 0, -1), below = offered_beside(2 * colour + 1, 0, 1);
  [[unroll]] for (int i = 0; i < QUADS; ++i) {
    int near = 2 * i + colour, far = near ^ 1;
    U(-1, far) = left[2 + i];
    U(PATCH, near) = right[i];
    U(far, -1) = above[2 + i];
    U(near, PATCH) = below[i];
  }
}
