#include "trail.glsl"

vec3 ground(vec2 pixel) { return backdrop(pixel, look.background); }

// It fades with age, smoothly from step to step, and vanishes when it would be a few pixels long.
void paint_trail(Agent boid, vec3 colour) {
  float pixels = params.max_speed * float(TRAIL_SEGMENTS * STEPS_PER_SEGMENT) / camera.units_per_pixel;
  float strength = look.trails ? 0.5 * smoothstep(4.0, 12.0, pixels) : 0.0;
  float flown = float(step_number % STEPS_PER_SEGMENT) / float(STEPS_PER_SEGMENT);
  vec2 head = boid.position;
  float head_fade = 1.0;
  for (uint age = 0u; age <= TRAIL_SEGMENTS && strength > 0.0; ++age) {
    vec2 tail = head - (age == 0u ? boid.travel : trail_segment(boid, age));
    float tail_fade = max(1.0 - (float(age) + flown) / float(TRAIL_SEGMENTS), 0.0);
    draw_line(tail, head, 0.11 * look.size, colour, strength * vec2(tail_fade, head_fade));
    head = tail;
    head_fade = tail_fade;
  }
}

void paint(Agent boid) {
  vec3 colour = heading_colour(boid.velocity);
  paint_trail(boid, colour);
  if (look.show_perception) draw_ring(boid.position, params.perception, vec4(colour, 0.22));
  draw_arrow(boid.position, boid.velocity, look.size, colour);
}
