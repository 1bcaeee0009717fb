// The ground of a model that draws none of its own.
vec3 default_ground(vec2 pixel) { return backdrop(pixel, look.background); }
