// Births and deaths, for a model with a `capacity`. In the function of a step pass over agents:
//
//   if (agent.energy <= 0.0) die();
//   if (agent.energy > 2.0) { agent.energy /= 2.0; spawn(agent); }
//
// Both take effect when the pass ends; see engine/population.comp.

// 1 for each row that dies, then 1 for each that spawns, then 1 for each slot whose agent dies, and a
// last entry for their prefix sum.
ARRAY_uint(, fates);
buffer nursery { Agent children_[]; };

buffer lineage { uint next_id_, alive_, refused_births_; };
// In the latest step.
buffer turnover { uint births_, deaths_; };

// The engine sets these before it calls the function.
uint own_row_, own_slot_;

uint capacity_() { return uint(children_.length()); }

// Removes the agent that the function was called for.
void die() {
  STORE(fates, own_row_, 1u);
  STORE(fates, 2u * capacity_() + own_slot_, 1u);
}

// Adds an agent with these fields and a new id. An agent has one child in a pass at most: the last.
void spawn(Agent child) {
  STORE(fates, capacity_() + own_row_, 1u);
  children_[own_row_] = child;
}

float stat_population(Agent agent) { return 1.0; }
float stat_births() { return float(births_); }
float stat_deaths() { return float(deaths_); }
float stat_refused_births() { return float(refused_births_); }

#define HAS_BIRTHS_
