// A boid's trail is a ring of its latest displacements, each over a few steps and packed as two
// half floats. Displacements stay precise in a large world, and need no care at a wrapping edge.

const uint TRAIL_SEGMENTS = 8u;
const uint STEPS_PER_SEGMENT = 4u;

// The entry for the segment that is this many older than the one being flown.
uint trail_entry(Agent boid, uint age) {
  return boid.row * TRAIL_SEGMENTS + (step_number / STEPS_PER_SEGMENT - age) % TRAIL_SEGMENTS;
}

vec2 trail_segment(Agent boid, uint age) {
  uint entry = trail_entry(boid, age), split = uint(trail.length());
  return unpackHalf2x16(entry < split ? trail[entry] : more_trail[entry - split]);
}

#ifndef DRAWING
void store_trail_segment(Agent boid, uint age, vec2 displacement) {
  uint entry = trail_entry(boid, age), split = uint(trail.length());
  if (entry < split) trail[entry] = packHalf2x16(displacement);
  else more_trail[entry - split] = packHalf2x16(displacement);
}
#endif
