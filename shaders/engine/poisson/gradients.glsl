// Solves the level of tiles, L e = -b, by conjugate gradients (Hestenes and Stiefel, 1952), with
// substitution as the preconditioner M. From e = p = 0 and r = -b, each iteration has
//   z = M r,   beta = -z.Lp / p.Lp,   p' = z + beta p,   alpha = r.z / p'.Lp'
//   e <- e + alpha p',   r <- r - alpha Lp'
// This beta, from Notay (2000), is not upset by the rounding in M. And since
//   Lp' = Lz + beta Lp,   p'.Lp' = z.Lz + beta z.Lp
// an iteration needs just one round of sums.

#include "engine/poisson/substitution.glsl"
#include "engine/poisson/sums.glsl"

struct Iterate { float e, r, p, Lp; };

// z is in tile_values.
ARRAY_vec4(restrict, tile_iterates);
ARRAY_float(restrict, tile_outflows);  // Lz

Iterate iterate_at(uint node) {
  vec4 it = LOAD(vec4, tile_iterates, node);
  return Iterate(it.x, it.y, it.z, it.w);
}

void store_iterate(uint node, Iterate it) { STORE(tile_iterates, node, vec4(it.e, it.r, it.p, it.Lp)); }

// A tile's terms of the sums.
vec4 products_of(Iterate it, float z, float Lz) { return vec4(it.r * z, z * Lz, z * it.Lp, it.p * it.Lp); }

struct Stride { float alpha, beta; };

// It is zero once nothing but rounding is left to correct.
Stride stride_from(vec4 products) {
  float beta = products.w > 0.0 ? -products.z / products.w : 0.0;
  float curvature = products.y + beta * products.z;
  return curvature > 1e-4 * abs(products.y) ? Stride(products.x / curvature, beta) : Stride(0.0, 0.0);
}

Iterate advanced(uint node, Stride stride) {
  Iterate it = iterate_at(node);
  it.p = value_at(node) + stride.beta * it.p;
  it.Lp = LOAD(float, tile_outflows, node) + stride.beta * it.Lp;
  it.e += stride.alpha * it.p;
  it.r -= stride.alpha * it.Lp;
  return it;
}
