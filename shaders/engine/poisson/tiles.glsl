// The walls, and how well the sides of a cell conduct. Each cell i of each level has the equation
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
//
// A quad is 2 x 2 cells. Images of rgba hold one in each texel, row by row.

#include "engine/poisson/arguments.glsl"

const float TIP_GAIN = 0.4;
const float BEND_GAIN = 0.18;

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
  float coarseness = float(arguments.finest - level_cells_per_tile) / float(arguments.finest);
  return TileShape(vec4(ivec4(uvec4(bits) >> uvec4(0, 2, 4, 6) & 1u)),
                   coarseness * (TIP_GAIN * vec4(corners & 1) + BEND_GAIN * vec4(corners >> 1)));
}

// Which sides of a cell are sides of its tile: left, right, top, bottom.
vec4 sides_on_tile_edge(ivec2 cell) {
  int last = level_cells_per_tile - 1;
  return vec4(equal(cell.xxyy & last, ivec4(0, last, 0, last)));
}

vec4 conductances_of(vec4 on_edge, TileShape shape) {
  vec4 extra = shape.corners * on_edge.xyxy * on_edge.zzww;
  return (1.0 - on_edge * shape.walls) * (1.0 + extra.xyxz + extra.zwyw);
}
