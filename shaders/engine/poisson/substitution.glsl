// Solves L x = y approximately, in place, with the factors of eliminate.comp. For each node v, with
// the links and the strength W that it had when it was taken out:
//   forward, in that order:   y_u <- y_u + y_v w / W   for each link
//   back, in reverse:         x_v = (y_v + sum of w x_u) / W
// The last node of a sealed region has no links, and gets x = 0. It has by then collected the sum of y
// over the region, so another way back gives every tile its region's mean.

#define GRAPH readonly
#include "engine/poisson/graph.glsl"

coherent buffer tile_values { float values[]; };
// The way forward is in fixed point, so that the order of arrival cannot matter.
coherent buffer tile_amounts { int amounts[]; };

uint end_of_round(int i) { return i < 0 ? 0u : round_ends[block.first_place + i]; }

void pass_on(uint node) {
  uint first = nodes[node].first_link, count = nodes[node].link_count;
  if (count == 0u) return;
  int rest = amounts[node];
  float per_weight = float(rest) / nodes[node].strength;
  for (uint link = first + 1u; link < first + count; ++link) {
    int part = int(round(per_weight * link_weights[link]));
    atomicAdd(amounts[link_ends[link]], part);
    rest -= part;
  }
  atomicAdd(amounts[link_ends[first]], rest);
}

shared uint greatest_bits, grain_count;

// Nodes only share out what they have, so no amount can outgrow the sum of |y| over the block. That
// sum is rounded up to whole grains, since the members are listed in no fixed order.
float unit_of_amounts(uint members) {
  if (lane == 0) greatest_bits = grain_count = 0u;
  synchronise();
  uint greatest = bits_of(1e-25), grains = 0u;
  for_each_place(place, 0u, members) greatest = max(greatest, bits_of(abs(values[order[place]])));
  atomicMax(greatest_bits, greatest);
  barrier();
  float grain = uintBitsToFloat(greatest_bits) / 1024.0;
  for_each_place(place, 0u, members) grains += uint(abs(values[order[place]]) / grain) + 1u;
  atomicAdd(grain_count, grains);
  barrier();
  return grain * (float(grain_count) / float(1 << 30));
}

void substitute_forward() {
  Progress progress = progress_of[block.number];
  float unit = unit_of_amounts(progress.members);
  for_each_place(place, 0u, progress.members) {
    uint node = order[place];
    amounts[node] = int(round(values[node] / unit));
  }
  synchronise();
  for (int i = 0; i < int(progress.rounds); ++i) {
    for_each_place(place, end_of_round(i - 1), end_of_round(i)) pass_on(order[place]);
    synchronise();
  }
  for_each_place(place, 0u, progress.members) {
    uint node = order[place];
    values[node] = unit * float(amounts[node]);
  }
}

float solution_at(uint node) {
  uint first = nodes[node].first_link, count = nodes[node].link_count;
  float sum = values[node];
  for (uint link = first; link < first + count; ++link) sum += link_weights[link] * values[link_ends[link]];
  return count == 0u ? 0.0 : sum / nodes[node].strength;
}

float mean_at(uint node) {
  if (nodes[node].link_count > 0u) return values[link_ends[nodes[node].first_link]];
  return values[node] / float(nodes[node].tile_count);
}

void substitute_back(bool means) {
  synchronise();
  for (int i = int(progress_of[block.number].rounds) - 1; i >= 0; --i) {
    for_each_place(place, end_of_round(i - 1), end_of_round(i)) {
      uint node = order[place];
      values[node] = means ? mean_at(node) : solution_at(node);
    }
    synchronise();
  }
}
