// One 2D grid of uint, which has layers.
layout(r32ui) STATE uniform uimage2DArray $image;

ivec2 $grid_size() { return grid_size($image); }

ivec3 place_in_$image_(ivec2 texel, uint layer) {
  IF_CHECKED(check_texel_($number, texel, $grid_size()));
  IF_CHECKED(check_index_(layer, $layers));
  return ivec3(texel, layer);
}

uint $grid_at(ivec2 texel, uint layer) { return imageLoad($image, place_in_$image_(texel, layer)).x; }

#ifndef DRAWING
void store_$grid(ivec2 texel, uint layer, uint value) { imageStore($image, place_in_$image_(texel, layer), uvec4(value)); }
void add_$grid(ivec2 texel, uint layer, uint amount) { imageAtomicAdd($image, place_in_$image_(texel, layer), amount); }
void raise_$grid(ivec2 texel, uint layer, uint value) { imageAtomicMax($image, place_in_$image_(texel, layer), value); }
#endif
