#version 450
// Labels the regions of tiles that walls seal off from each other.

#include "prelude.glsl"
#include "lib/walls.glsl"

uint one_per_tile(ivec2 tile, uint layer) { return 1u; }
bool share_an_open_edge(ivec2 a, ivec2 b, uint layer) { return (a.x == b.x || a.y == b.y) && !wall_between(a, b); }

#define FUNCTION one_per_tile
#define JOINED share_an_open_edge
#include "engine/union_find.glsl"
