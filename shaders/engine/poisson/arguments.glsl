// What every kernel of the poisson primitive is told. See PoissonArguments for the meanings.

#define ARGUMENTS \
  ivec2 tiles; int finest; int cells_per_tile; int stage; int last_stage; int sum_count; int option;

#ifdef FUNCTION
#include "model.glsl"
#else
// Without the prelude, no name here can clash with one of the model's.
#define DIMENSIONS 2
#define Point vec2
#include "lib/core.glsl"
#endif

#ifdef LANES
int lane = int(gl_LocalInvocationIndex);
#endif

ivec2 level_tiles = OPAQUE(arguments.tiles);
int level_cells_per_tile = OPAQUE(arguments.cells_per_tile);
ivec2 level_size = level_tiles * level_cells_per_tile;
