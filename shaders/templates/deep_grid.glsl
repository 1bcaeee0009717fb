// One 3D grid. It is an array of images, with a layer for each z.
#if $counters
layout(r32ui) STATE uniform uimage2DArray $image;
#else
layout($format) STATE uniform image2DArray $image;
#endif

ivec3 $grid_size() { return ivec3(grid_size($image), imageSize($image).z); }

ivec3 place_in_$image_(ivec3 texel) {
  IF_CHECKED(check_texel_($number, texel, $grid_size()));
  return texel;
}

$type $grid_at(ivec3 texel) { return $type(imageLoad($image, place_in_$image_(texel))); }

#ifndef DRAWING
#if $counters
void store_$grid(ivec3 texel, uint value) { imageStore($image, place_in_$image_(texel), uvec4(value)); }
void add_$grid(ivec3 texel, uint amount) { imageAtomicAdd($image, place_in_$image_(texel), amount); }
void raise_$grid(ivec3 texel, uint value) { imageAtomicMax($image, place_in_$image_(texel), value); }
#else
void store_$grid(ivec3 texel, $type value) { imageStore($image, place_in_$image_(texel), vec4(value)); }
#endif
#endif
