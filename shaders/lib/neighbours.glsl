// The neighbour search. In the function of a `neighbours` pass:
//
//   for_each_neighbour(other, radius) { sum += other.offset + other.velocity; }
//
// It visits each other agent at a distance below the radius exactly once, as that agent was before
// the pass, and in an order that depends only on ids and positions. The radius may be anything up to
// the pass's own. `continue` works in the loop, but `break` does not leave it.
// templates/neighbours.glsl has the part that differs from kind to kind.

buffer crowding {
  uint any_cell_crowded;
  uint sampled_count;
};

// Unlike `crowding`, it is kept from step to step.
buffer crowding_history { uint sampled_passes; };

float stat_sampled_agents() { return float(sampled_count); }
float stat_sampled_steps() { return float(sampled_passes); }

// The engine sets these before it calls the function.
uint searcher_slot_;
Point searcher_position_;

// How many neighbours each visited one stands for: 1, unless the latest search passed crowd_limit.
uint neighbour_weight = 1u;

#ifdef FEW_AGENTS_
#include "lib/search_few.glsl"
#else
#include "lib/search_cells.glsl"
#endif
