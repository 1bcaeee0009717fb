#version 450
// Inks the tiles that draw_traced() queued. The model's `vec4 TRACE(Agent, vec2 at, out float depth)`
// gives a colour and an opacity, and a pixel takes the mean of four samples and their least depth.

#define ARGUMENTS uint tinted;
#include "model.glsl"
#include "engine/tints.glsl"

layout(local_size_x = 8, local_size_y = 4) in;

void trace_pixel(Agent agent, ivec2 pixel) {
  vec4 sum = vec4(0);
  float nearest = 1e30;
  // A rotated grid, which gives nearly level edges four shades too.
  vec2 offset = vec2(0.125, 0.375);
  for (int i = 0; i < 4; ++i, offset = vec2(-offset.y, offset.x)) {
    float depth;
    vec4 colour = TRACE(agent, vec2(pixel) + 0.5 + offset, depth);
    // A tint keeps the shading.
    if (tinted_) colour.rgb = tint_ * mix(0.4, 1.0, min(max(colour.r, max(colour.g, colour.b)), 1.0));
    if (colour.a > 0.0) {
      sum += vec4(colour.rgb, 1) * colour.a;
      nearest = min(nearest, depth);
    }
  }
  deposit(pixel, sum.rgb / max(sum.a, 1e-6), 0.25 * sum.a, nearest, 0.5);
}

void main() {
  uint tiles = min(tile_arrivals, uint(queued_tiles.length()));
  for (uint i = gl_WorkGroupID.x; i < tiles; i += MOST_GROUPS_) {
    Tile tile = queued_tiles[i];
    Agent agent = load_agent(tile.slot);
    random_stream = agent.id;
    take_tint_(tile.slot);
    ivec2 first = unpack_pixel(tile.first) + ivec2(gl_LocalInvocationID.xy), end = unpack_pixel(tile.end);
    for (ivec2 pixel = first; pixel.y < end.y && first.x < end.x;) {
      trace_pixel(agent, pixel);
      pixel.x += int(gl_WorkGroupSize.x);
      if (pixel.x >= end.x) pixel = ivec2(first.x, pixel.y + int(gl_WorkGroupSize.y));
    }
  }
}
