// The picture, from the bottom up: the maze, the overlays, the faces, the ring, and dots for the
// floxels that are too small for a face or stored in the ring.

#include "game.glsl"

// How much of a pixel lies inside an edge, from its signed distance in tiles.
float coverage(float distance) { return clamp(0.5 - distance / camera.units_per_pixel, 0.0, 1.0); }

vec3 team_colour(uint team) { return team_notice(team).rgb; }

#include "draw_maze.glsl"
#include "draw_faces.glsl"

const float RING_SHARE_OF_REACH = 0.88;

float ring_radius() { return RING_SHARE_OF_REACH * params.ring_reach; }

// An open ring, which fills with light as a top-up nears, or the wave that a burst leaves.
vec3 with_ring(vec3 colour, vec2 position) {
  vec3 tint = mix(team_colour(PLAYER), vec3(1), 0.45);
  Ring ring = posted_ring();
  float radius = ring_radius() * mix(2.6 - 1.8 * ring.burst, 1.0, ring.open);
  float from_centre = distance(position, ring.centre);
  vec3 inside = tint * mix(0.14, 0.32, coverage(from_centre - notices_at(TOP_UP_NOTICE).x * radius));
  colour = mix(colour, inside, 0.85 * ring.open * coverage(from_centre - radius));

  float from_rim = abs(from_centre - radius), glow = max(1.0 - 5.0 * from_rim, 0.0);
  float rim = coverage(from_rim - max(0.022, 0.8 * camera.units_per_pixel));
  return mix(colour, tint, max(ring.open, ring.burst) * max(rim, 0.35 * glow * glow));
}

vec3 crowd(vec2 pixel) {
  vec2 position = world_at(pixel);
  return with_ring(with_faces(canvas_at(pixel), position), position);
}

// Stored floxels circle in the ring, the inner ones faster.
vec2 place_in_ring(Agent floxel) {
  vec4 traits = unit_interval(pcg4d(uvec4(floxel.id)));
  float depth = sqrt(traits.x), turns = float(step_number & 0xffffu) * mix(0.02, 0.007, depth);
  return posted_ring().centre + 0.84 * ring_radius() * depth * direction(TAU * fract(traits.y + turns));
}

void dots(Agent floxel) {
  if (floxel.mode == STORED) {
    draw_ball(place_in_ring(floxel), 0.03, team_colour(floxel.species));
  } else if (shows_its_face(floxel) && !(faces_are_drawn() && is_in_portraits(floxel))) {
    draw_ball(floxel.position, 0.5 * look.size, body_colour(floxel));
  }
}
