// One 2D grid of floats or vectors.
layout($format) STATE uniform image2D $image;

ivec2 $grid_size() { return grid_size($image); }

$type $grid_at(ivec2 texel) {
  IF_CHECKED(check_texel_($number, texel, $grid_size()));
  return $type(imageLoad($image, texel));
}

#ifndef DRAWING
void store_$grid(ivec2 texel, $type value) {
  IF_CHECKED(check_texel_($number, texel, $grid_size()));
  imageStore($image, texel, vec4(value));
}
#endif
