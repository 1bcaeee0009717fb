#version 450
// Solves the level with one cell per tile, A e = b, by conjugate gradients. Larger cells would have
// walls inside them, so the hierarchy ends here. From r = p = b, until |r| < TOLERANCE |b|:
//   alpha = r.r / p.Ap,   e <- e + alpha p,   r' = r - alpha Ap,   p <- r' + (r'.r' / r.r) p
// A is singular: a constant can be added to e in each region. So the region means that rounding
// leaves in b are taken out, and e starts as the constant that keeps the potential near zero.
//
// A long solve goes on over several dispatches, each of `option` iterations at most.

#include "engine/poisson/level.glsl"
#include "engine/poisson/workgroup.glsl"

// r takes the place of the level's right side, and p is bound as its unknowns.
#define residuals level_right_side
#define directions level_unknowns
layout(r32f) uniform image2D corrections;
layout(r32f) uniform image2D flows;  // Ap
layout(r32f) readonly uniform image2D region_means;
layout(r32f) readonly uniform image2D potential_means;
buffer tile_goal { float goal; };  // for r.r

// Well below what the rest of a cycle leaves.
const float TOLERANCE = 0.02;
// A share of b.b that is safely above what rounding leaves of the means, which no e can remove.
const float ROUNDING = 1e-9;

#if BEGIN

void main() {
  float own_goal = 0.0;
  for_each_texel(tile, level_tiles) {
    float b = imageLoad(residuals, tile).x, r = b - imageLoad(region_means, tile).x;
    imageStore(residuals, tile, vec4(r));
    imageStore(directions, tile, vec4(r));
    imageStore(corrections, tile, -imageLoad(potential_means, tile));
    own_goal += TOLERANCE * TOLERANCE * r * r + ROUNDING * b * b;
  }
  float sum = sum_over_lanes(own_goal);
  if (lane == 0) goal = sum;
}

#else

// Returns p.Ap.
float find_flows() {
  float sum = 0.0;
  for_each_texel(tile, level_tiles) {
    float p = imageLoad(directions, tile).x;
    float flow = net_flow(tile, p, conductances_of(tile, shape_of_tile(tile)));
    imageStore(flows, tile, vec4(flow));
    sum += p * flow;
  }
  return sum_over_lanes(sum);
}

// Returns r'.r'.
float reduce_residuals(float alpha) {
  float sum = 0.0;
  for_each_texel(tile, level_tiles) {
    float r = imageLoad(residuals, tile).x - alpha * imageLoad(flows, tile).x;
    imageStore(residuals, tile, vec4(r));
    sum += r * r;
  }
  return sum_over_lanes(sum);
}

void advance(float alpha, float beta) {
  for_each_texel(tile, level_tiles) {
    float p = imageLoad(directions, tile).x;
    imageStore(corrections, tile, imageLoad(corrections, tile) + alpha * p);
    imageStore(directions, tile, imageLoad(residuals, tile) + beta * p);
  }
  synchronise();
}

void main() {
  float own_squares = 0.0;
  for_each_texel(tile, level_tiles) {
    float r = imageLoad(residuals, tile).x;
    own_squares += r * r;
  }
  float squares = sum_over_lanes(own_squares);
  for (int i = OPAQUE(arguments.option); i > 0 && squares > goal; --i) {
    float curvature = find_flows();
    float alpha = curvature < 0.0 ? squares / curvature : 0.0;
    float next_squares = reduce_residuals(alpha);
    advance(alpha, next_squares / max(squares, 1e-37));
    squares = next_squares;
  }
}

#endif
