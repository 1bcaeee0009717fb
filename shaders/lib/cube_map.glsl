// A sphere of directions on a texture: the six faces of a cube in a row, each `side` texels square.
// Neighbouring faces both hold their common edge, so interpolation never has to leave a face. A
// point u of a face is stored at s = u sqrt(2 / (1 + u^2)), which evens out the texels' sizes.

struct CubePoint {
  int face;
  vec2 at;  // from 0 to 1
};

CubePoint cube_point(vec3 direction) {
  vec3 size = abs(direction);
  int axis = size.x >= max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
  vec3 turned = axis == 0 ? direction : axis == 1 ? direction.yzx : direction.zxy;
  vec2 s = turned.yz * inversesqrt(0.5 * (turned.x * turned.x + turned.yz * turned.yz));
  return CubePoint(turned.x < 0.0 ? axis + 3 : axis, clamp(0.5 + 0.5 * s, 0.0, 1.0));
}

// Where it is in the row, in texels. The first texel's middle is 0.
vec2 cube_texel(CubePoint point, int side) {
  return point.at * float(side - 1) + vec2(point.face * side, 0);
}

// The unit vector that a texel stands for.
vec3 cube_direction(ivec2 texel, int side) {
  int face = texel.x / side, axis = face % 3;
  vec2 s = 2.0 * vec2(texel % side) / float(side - 1) - 1.0;
  vec3 turned = normalize(vec3(face < 3 ? 1 : -1, s * inversesqrt(2.0 - s * s)));
  return axis == 0 ? turned : axis == 1 ? turned.zxy : turned.yzx;
}
