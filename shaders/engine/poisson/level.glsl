// One level of the multigrid hierarchy. Each cell i has the equation
//   sum over its four sides of c (u_j - u_i) = b_i,   c = 0 at a wall and 1 elsewhere
// On the finest level u is the potential, and on the others it is a correction to the level above.
//
// Flow crowds around the tip of a wall and the outside of a bend, and coarse cells miss that
// shortcut: to them a maze conducts far worse than it does. Their corrections then overshoot, and a
// V cycle gains only 1.3 to 1.7 times. So on a level with cells of size H, each open side that ends
// at such a corner conducts more, by
//   (1 - h / H) TIP_GAIN   or   (1 - h / H) BEND_GAIN,   with h the size of the finest cells
// The flow near a corner looks the same at every scale, so two constants serve all levels. They
// only set the speed of convergence, and were fitted for that on mazes and on random walls.

// `coarseness` is 1 - h / H. What `option` means is up to each kernel.
#define ARGUMENTS ivec2 tiles; int cells_per_tile; float coarseness; int option;
#ifdef FUNCTION
#include "model.glsl"
#else
#include "prelude.glsl"
#endif

const float TIP_GAIN = 0.4;
const float BEND_GAIN = 0.18;

ivec2 level_tiles = OPAQUE(arguments.tiles);
int level_cells_per_tile = OPAQUE(arguments.cells_per_tile);
ivec2 level_size = level_tiles * level_cells_per_tile;

layout(r32f) coherent uniform image2D level_unknowns;
layout(r32f) coherent uniform image2D level_right_side;
// Two bits for each wall and each corner of a tile, in the order of TileShape.
layout(r32ui) uniform uimage2DArray tile_shapes;

const uint CORNER_TIP = 1u;
const uint CORNER_BEND = 2u;

struct TileShape {
  vec4 walls;    // left, right, top, bottom: 1 or 0
  vec4 corners;  // top left, top right, bottom left, bottom right: the extra conductance
};

TileShape shape_of_tile(ivec2 tile) {
  uint bits = imageLoad(tile_shapes, ivec3(tile, 0)).x;
  ivec4 corners = ivec4(uvec4(bits) >> uvec4(8, 10, 12, 14) & 3u);
  return TileShape(vec4(ivec4(uvec4(bits) >> uvec4(0, 2, 4, 6) & 1u)),
                   arguments.coarseness * (TIP_GAIN * vec4(corners & 1) + BEND_GAIN * vec4(corners >> 1)));
}

// Which sides of a cell are sides of its tile: left, right, top, bottom.
vec4 sides_on_tile_edge(ivec2 cell, int cells_per_tile) {
  int last = cells_per_tile - 1;
  return vec4(equal(cell.xxyy & last, ivec4(0, last, 0, last)));
}

vec4 conductances_of(ivec2 cell, TileShape shape) {
  vec4 on_edge = sides_on_tile_edge(cell, level_cells_per_tile);
  vec4 extra = shape.corners * on_edge.xyxy * on_edge.zzww;
  return (1.0 - on_edge * shape.walls) * (1.0 + extra.xyxz + extra.zwyw);
}

// The left side of a cell's equation, with `own` as its unknown. Taking differences first keeps the
// rounding error small when the potential is large.
float net_flow(ivec2 cell, float own, vec4 conductances) {
  ivec2 low = max(cell - 1, 0), high = min(cell + 1, level_size - 1);
  vec4 around = vec4(imageLoad(level_unknowns, ivec2(low.x, cell.y)).x,
                     imageLoad(level_unknowns, ivec2(high.x, cell.y)).x,
                     imageLoad(level_unknowns, ivec2(cell.x, low.y)).x,
                     imageLoad(level_unknowns, ivec2(cell.x, high.y)).x);
  return dot(conductances, around - own);
}

float residual_of(ivec2 cell, TileShape shape) {
  float own = imageLoad(level_unknowns, cell).x;
  return imageLoad(level_right_side, cell).x - net_flow(cell, own, conductances_of(cell, shape));
}
