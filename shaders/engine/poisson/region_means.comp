#version 450
// Gives each tile the mean, over its region, of
//   v(x, y) = the mean of samples(n x + i, rows y),  0 <= i < n,  n = cells_per_tile
// Sums are in fixed point, so the order of arrival cannot matter. With m the greatest |v|, each v
// adds two digits of 4096 v / m in base 4096, which leaves room for 2^18 tiles.

#include "engine/poisson/level.glsl"
#include "engine/poisson/workgroup.glsl"

layout(r32f) uniform image2D samples;
layout(r32f) uniform image2D region_means;
layout(r32ui) uniform uimage2DArray region_labels;
layout(r32ui) uniform uimage2DArray region_sizes;
// A layer for each digit. A region's sum is at the tile that its label names.
layout(r32ui) coherent uniform uimage2DArray region_sums;

const float BASE = 4096.0;

shared uint greatest_bits;

float value_of(ivec2 tile) {
  int rows = arguments.option;
  ivec2 first = tile * ivec2(level_cells_per_tile, rows);
  float sum = 0.0;
  for (int i = 0; i < level_cells_per_tile; ++i) sum += imageLoad(samples, first + ivec2(i, 0)).x;
  return sum / float(level_cells_per_tile);
}

ivec2 home_of(ivec2 tile) {
  return texel_after(ivec2(0), int(imageLoad(region_labels, ivec3(tile, 0)).x) - 1, level_tiles.x);
}

void main() {
  if (lane == 0) greatest_bits = 0u;
  barrier();
  float greatest = 1e-25;
  for_each_texel(tile, level_tiles) {
    float value = value_of(tile);
    greatest = max(greatest, abs(value));
    imageStore(region_means, tile, vec4(value));
    imageStore(region_sums, ivec3(tile, 0), uvec4(0));
    imageStore(region_sums, ivec3(tile, 1), uvec4(0));
  }
  atomicMax(greatest_bits, bits_of(greatest));
  synchronise();

  float unit = uintBitsToFloat(greatest_bits) / BASE;
  for_each_texel(tile, level_tiles) {
    float units = imageLoad(region_means, tile).x / unit, high = round(units);
    ivec2 home = home_of(tile);
    imageAtomicAdd(region_sums, ivec3(home, 0), uint(int(high)));
    imageAtomicAdd(region_sums, ivec3(home, 1), uint(int(round((units - high) * BASE))));
  }
  synchronise();

  for_each_texel(tile, level_tiles) {
    ivec2 home = home_of(tile);
    vec2 digits = vec2(int(imageLoad(region_sums, ivec3(home, 0)).x), int(imageLoad(region_sums, ivec3(home, 1)).x));
    float size = float(imageLoad(region_sizes, ivec3(tile, 0)).x);
    imageStore(region_means, tile, vec4(unit * (digits.x + digits.y / BASE) / size));
  }
}
