// What shine.comp and expose.comp share.

// The light of some steps, in fixed point: red, green and blue, or one layer for density alone.
layout(r32ui) uniform uimage2DArray light_counts;

// In pixels, for a width in world units. The limit bounds the work of one invocation.
float light_radius_(float width) { return clamp(0.5 * width / camera.units_per_pixel, 0.5, 64.0); }

// The pixels that share the light of an agent at rest.
float light_area_(float width) { return max(1.0, PI * light_radius_(width) * light_radius_(width)); }
