// The picture, from the bottom up: the maze, the overlays, the faces, the ring, and dots for the
// floxels that are too small for a face or stored in the ring.

#include "game.glsl"

// How much of a pixel lies inside an edge, from its signed distance in tiles.
float coverage(float distance) { return clamp(0.5 - distance / camera.units_per_pixel, 0.0, 1.0); }

// Winners keep their colour as the next majority, and the next one on the wheel takes them on.
vec3 team_colour(uint team) {
  const vec3 WHEEL[6] = vec3[](vec3(1.0, 0.82, 0.18), vec3(0.24, 0.62, 1.0), vec3(1.0, 0.36, 0.32),
                               vec3(0.3, 0.88, 0.5), vec3(0.76, 0.46, 1.0), vec3(0.2, 0.88, 0.9));
  return WHEEL[(wins + team) % 6u];
}

#include "draw_maze.glsl"
#include "draw_faces.glsl"

const float RING_SHARE_OF_REACH = 0.88;

float ring_radius() { return RING_SHARE_OF_REACH * params.ring_reach; }

// An open ring, with an arc that closes as a top-up nears, or the wave that a burst leaves.
vec3 with_ring(vec3 colour, vec2 position) {
  vec2 offset = position - ring_centre;
  vec3 tint = mix(team_colour(PLAYER), vec3(1), 0.45);
  float fresh = float(burst_left) / float(BURST_STEPS), open = float(ring_open);
  float outside = length(offset) - ring_radius() * (ring_open == 1u ? 1.0 : 2.6 - 1.8 * fresh);
  float half_width = max(0.022, 0.8 * camera.units_per_pixel);
  colour = mix(colour, 0.16 * tint, 0.8 * open * coverage(outside));
  colour += 0.3 * max(open, fresh) * tint * exp(-14.0 * abs(outside));
  colour = mix(colour, tint, max(open, fresh) * coverage(abs(outside) - half_width));

  float waited = 1.0 - float(top_up_left) / max(float(steps_in(params.top_up)), 1.0);
  bool swept = fract(angle_of(vec2(-offset.y, offset.x)) / TAU) < waited && top_up_left > 0u;
  return mix(colour, vec3(1), open * float(swept) * coverage(abs(outside - 3.0 * half_width) - 0.6 * half_width));
}

vec3 crowd(vec2 pixel) {
  vec2 position = world_at(pixel);
  return with_ring(with_faces(canvas_at(pixel), position), position);
}

// Stored floxels circle in the ring, the inner ones faster.
vec2 place_in_ring(Agent floxel) {
  vec4 traits = traits_of(floxel);
  float depth = sqrt(traits.x), turns = float(step_number & 0xffffu) * mix(0.02, 0.007, depth);
  return ring_centre + 0.84 * ring_radius() * depth * direction(TAU * fract(traits.y + turns));
}

void dots(Agent floxel) {
  if (floxel.mode == STORED) {
    draw_ball(place_in_ring(floxel), 0.03, team_colour(floxel.species));
  } else if (shows_its_face(floxel) && !(faces_are_drawn() && is_in_portraits(floxel))) {
    draw_ball(floxel.position, 0.5 * look.size, body_colour(floxel));
  }
}
