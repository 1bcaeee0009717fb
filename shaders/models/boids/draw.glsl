#include "trail.glsl"

vec3 ground(vec2 pixel) { return backdrop(pixel, look.background); }

// It fades with age, smoothly from step to step, and vanishes when it would be a few pixels long.
void paint_trail(Agent boid, vec3 colour) {
  float pixels = params.max_speed * float(look.trail_length) / camera.units_per_pixel;
  float strength = look.trails ? 0.5 * smoothstep(4.0, 12.0, pixels) : 0.0;
  float flown = float(step_number % STEPS_PER_SEGMENT) / float(STEPS_PER_SEGMENT);
  float segments = float(look.trail_length) / float(STEPS_PER_SEGMENT);
  vec2 head = boid.position;
  float head_fade = 1.0;
  for (uint age = 0u; age <= TRAIL_SEGMENTS && strength * head_fade > 0.0; ++age) {
    vec2 tail = head - (age == 0u ? boid.travel : trail_segment(boid, age));
    float tail_fade = max(1.0 - (float(age) + flown) / segments, 0.0);
    draw_line(tail, head, 0.11 * look.size, colour, strength * vec2(tail_fade, head_fade));
    head = tail;
    head_fade = tail_fade;
  }
}

// Seen from above, with swept wings that look shorter as they rise and fall. Each has its own beat.
void paint_bird(Agent boid, vec3 colour) {
  const uint STEPS_PER_BEAT = 20u;
  float beat = cos(TAU * float((step_number + 7u * boid.id) % STEPS_PER_BEAT) / float(STEPS_PER_BEAT));
  vec2 at = boid.position, ahead = look.size * (boid.velocity == vec2(0) ? vec2(1, 0) : unit(boid.velocity));
  for (int side = -1; side <= 1; side += 2) {
    vec2 span = float(side) * (0.6 + 0.2 * beat) * vec2(-ahead.y, ahead.x);
    vec2 wrist = at + (0.26 + 0.05 * beat) * ahead + 0.42 * span, hip = at - 0.08 * ahead;
    draw_triangle(at + 0.24 * ahead, wrist, hip, vec4(colour, 1));
    draw_triangle(wrist + 0.01 * ahead - 0.04 * span, at + (0.12 * beat - 0.2) * ahead + span, hip + 0.08 * ahead, vec4(colour, 1));
  }
  vec2 tail = at - 0.5 * ahead, aside = 0.11 * vec2(-ahead.y, ahead.x);
  draw_triangle(at + 0.05 * ahead, tail + aside, tail - aside, vec4(colour, 1));
  draw_streak(at - 0.1 * ahead, at + 0.36 * ahead, 0.13 * look.size, colour, vec2(1));
}

vec3 colour_of(Agent boid) { return look.colour * mix(heading_colour(boid.velocity), vec3(1), 1.0 - look.rainbow); }

void paint_surroundings(Agent boid) {
  paint_trail(boid, colour_of(boid));
  if (look.show_perception) draw_ring(boid.position, params.perception, vec4(colour_of(boid), 0.22));
}

void paint(Agent boid) {
  paint_surroundings(boid);
  draw_arrow(boid.position, boid.velocity, look.size, colour_of(boid));
}

void paint_shaped(Agent boid) {
  vec3 colour = colour_of(boid);
  paint_surroundings(boid);
  if (look.shape == SHAPE_DOT) {
    draw_streak(boid.position, boid.position, 0.4 * look.size, colour, vec2(1));
  } else if (look.shape == SHAPE_STREAK) {
    draw_streak(boid.position - look.size * unit(boid.velocity), boid.position, 0.2 * look.size, colour, vec2(0.1, 1));
  } else if (look.shape == SHAPE_BIRD && look.size >= 4.0 * camera.units_per_pixel) {
    paint_bird(boid, colour);
  } else {
    draw_arrow(boid.position, boid.velocity, look.size, colour);
  }
}
