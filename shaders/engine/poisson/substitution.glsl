// Solves L x = y approximately, in place, with the factors of eliminate.comp. For each node v, with
// the links and the strength W that it had when it was taken out:
//   forward, in that order:   y_u <- y_u + y_v w / W   for each link
//   back, in reverse:         x_v = (y_v + sum of w x_u) / W
// The last node of a sealed region has no links, and gets x = 0. It has by then collected the sum of y
// over the region, so another way back gives every tile its region's mean.

#define GRAPH readonly
#include "engine/poisson/graph.glsl"

ARRAY_float(coherent, tile_values);
// The way forward is in fixed point, so that the order of arrival cannot matter.
ARRAY_uint(coherent, tile_amounts);

float value_at(uint node) { return LOAD(float, tile_values, node); }
int amount_at(uint node) { return int(LOAD(uint, tile_amounts, node)); }

uint end_of_round(int i) { return i < 0 ? 0u : LOAD(uint, graph_round_ends, block.first_place + i); }

// The last link gets what rounding has left, so that nothing is lost.
void pass_on(uint node) {
  Links links = links_of(node);
  int rest = amount_at(node);
  float per_weight = float(rest) / strength_of(node);
  for_each_link(link, links) {
    int part = link + 1u == links.first + links.count ? rest : int(round(per_weight * weight_of(link)));
    ATOMIC_ADD(tile_amounts, end_of(link), uint(part));
    rest -= part;
  }
}

shared uint greatest_bits, grain_count;

// Nodes only share out what they have, so no amount can outgrow the sum of |y| over the block. That
// sum is rounded up to whole grains, since the members are listed in no fixed order.
float unit_of_amounts(uint members) {
  if (lane == 0) greatest_bits = grain_count = 0u;
  synchronise();
  uint greatest = bits_of(1e-25), grains = 0u;
  for_each_place(place, 0u, members) greatest = max(greatest, bits_of(abs(value_at(node_at(place)))));
  atomicMax(greatest_bits, greatest);
  barrier();
  float grain = uintBitsToFloat(greatest_bits) / 1024.0;
  for_each_place(place, 0u, members) grains += uint(abs(value_at(node_at(place))) / grain) + 1u;
  atomicAdd(grain_count, grains);
  barrier();
  return grain * (float(grain_count) / float(1 << 30));
}

void substitute_forward() {
  Progress progress = progress_of[block.number];
  float unit = unit_of_amounts(progress.members);
  for_each_place(place, 0u, progress.members) {
    uint node = node_at(place);
    STORE(tile_amounts, node, uint(int(round(value_at(node) / unit))));
  }
  synchronise();
  for (int i = 0; i < int(progress.rounds); ++i) {
    for_each_place(place, end_of_round(i - 1), end_of_round(i)) pass_on(node_at(place));
    synchronise();
  }
  for_each_place(place, 0u, progress.members) {
    uint node = node_at(place);
    STORE(tile_values, node, unit * float(amount_at(node)));
  }
}

float solution_at(uint node) {
  Links links = links_of(node);
  float sum = value_at(node);
  for_each_link(link, links) sum += weight_of(link) * value_at(end_of(link));
  return links.count == 0u ? 0.0 : sum / strength_of(node);
}

float mean_at(uint node) {
  Links links = links_of(node);
  return links.count == 0u ? value_at(node) / float(tile_count_of(node)) : value_at(end_of(links.first));
}

void substitute_back(bool means) {
  synchronise();
  for (int i = int(progress_of[block.number].rounds) - 1; i >= 0; --i) {
    for_each_place(place, end_of_round(i - 1), end_of_round(i)) {
      uint node = node_at(place);
      STORE(tile_values, node, means ? mean_at(node) : solution_at(node));
    }
    synchronise();
  }
}
