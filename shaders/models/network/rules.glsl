// Tubes that adapt to their flow, after Atsushi Tero and others (2010). A tube of conductance D and
// length L carries Q = food_strength D dp / L between the pressures at its ends, and
//   dD/dt = f - D,   f = the mean over pairs of food sources of |Q|^exponent / (1 + saturation |Q|^exponent)
// Each source has a pressure field, in which it gives a unit flow and all sources take equal shares.
// The flow from one source to another is then the difference of their two fields.

#include "lib/terrain.glsl"
#include "mesh.glsl"

// Food that is walled in has nowhere to send its flow. This leak keeps its pressure finite.
const float LEAK = 1e-6;
const float OVER_RELAXATION = 1.85;

// 1 for each of a node's tubes that no wall blocks. A diagonal cannot pass between two walls.
vec4 open_tubes(ivec2 node) {
  vec4 open;
  for (int i = 0; i < 4; ++i) {
    ivec2 end = node + TUBES[i];
    bool squeezed = is_wall(ivec2(node.x, end.y)) && is_wall(ivec2(end.x, node.y));
    open[i] = float(is_node(end) && !is_wall(node) && !is_wall(end) && !squeezed);
  }
  return open;
}

void start(inout Agent grain) { grain.position = random_position(); }

void lay_mesh(ivec2 node) {
  store_nodes(node, vec4(0.5 + params.jitter * (2.0 * random4().xy - 1.0), 0, 0));
  store_conductance(node, open_tubes(node) * (0.9 + 0.2 * random4()));
}

void paint(uint row) {
  patches_above[row] = 0u;  // for count_patches()
  paint_terrain(row);
  bool regrows = pointer.tool == TOOL_REGROW;
  float radius = params.brush_radius * (regrows ? 4.0 : 1.0);
  for_each_under_brush(node, row, regrows || pointer.tool == TOOL_ERASE, radius) {
    store_conductance(node, regrows ? max(conductance_at(node), 0.09 + 0.02 * random4()) : vec4(LEAST_CONDUCTANCE));
  }
}

// Patches of food are numbered in the order of their last nodes. Those are counted in trees, after Peter
// Fenwick (1994): `patches_above` over the rows, and `patches_left` along each row. Entry i - 1 of a tree
// counts the i & -i places before place i. The last entry of `patches_above` is the total.

uint food_weight(ivec2 node, uint layer) { return uint(is_food(node)); }
bool always(ivec2 a, ivec2 b, uint layer) { return true; }

void count_patches(ivec2 node) {
  if (node == ivec2(0)) remember_stroke();
  ivec2 size = nodes_size();
  if (patches_at(node, 0u) != uint(1 + node.y * size.x + node.x)) return;
  for (int i = node.y + 1; i <= size.y; i += i & -i) atomicAdd(patches_above[i - 1], 1u);
  for (int i = node.x + 1; i <= size.x; i += i & -i) add_patches_left(ivec2(i - 1, node.y), 0u, 1u);
  atomicAdd(patches_above[patches_above.length() - 1], 1u);
}

int patches_ending_before(ivec2 node) {
  uint count = 0u;
  for (int i = node.y; i > 0; i -= i & -i) count += patches_above[i - 1];
  for (int i = node.x; i > 0; i -= i & -i) count += patches_left_at(ivec2(i - 1, node.y), 0u);
  return int(count);
}

int patch_count() { return int(patches_above[patches_above.length() - 1]); }
int field_count() { return min(patch_count(), 4 * params.bands); }
int bands_in_use() { return (field_count() + 3) / 4; }

ivec2 in_band(ivec2 node, int band) { return nearest_node(node) + ivec2(0, band * nodes_size().y); }

void prepare(ivec2 node) {
  vec4 lengths;
  for (int i = 0; i < 4; ++i) lengths[i] = distance(place_of(node), place_of(node + TUBES[i]));
  store_weights(node, open_tubes(node) * max(conductance_at(node), LEAST_CONDUCTANCE) / max(lengths, 0.1));

  int label = int(patches_at(node, 0u));
  ivec2 last = ivec2(max(label - 1, 0) % nodes_size().x, max(label - 1, 0) / nodes_size().x);
  int number = patches_ending_before(last);
  if (label == 0) {
    store_sources(node, vec4(0));
    return;
  }
  int field = number % field_count(), sharing = (patch_count() - field - 1) / field_count() + 1;
  float share = 1.0 / float(patch_sizes_at(node, 0u));
  store_sources(node, vec4(field, share / float(sharing), share / float(patch_count()), 0));
}

// Successive over-relaxation of  sum over neighbours j of w_j (p - p_j) = source,  from the last step's
// pressure. Each run takes one node of every 2x2, so no two that it changes are neighbours.
void relax(ivec2 quarter) {
  ivec2 node = 2 * quarter + ivec2(repetition & 1u, repetition >> 1 & 1u);
  if (!is_node(node)) return;
  vec4 leaving = weights_at(node), arriving = ARRIVING(weights_at, node), source = sources_at(node);
  float total = dot(leaving + arriving, vec4(1));
  float scale = total > 0.0 ? 1.0 / (total * (1.0 + LEAK)) : 0.0;
  int bands = total > 0.0 ? bands_in_use() : 0;
  for (int band = 0; band < bands; ++band) {
    vec4 inflow = source.y * vec4(equal(ivec4(0, 1, 2, 3) + 4 * band, ivec4(source.x))) - source.z;
    for (int i = 0; i < 4; ++i) {
      inflow += leaving[i] * pressure_at(in_band(node + TUBES[i], band)) +
                arriving[i] * pressure_at(in_band(node - TUBES[i], band));
    }
    store_pressure(in_band(node, band), mix(pressure_at(in_band(node, band)), scale * inflow, OVER_RELAXATION));
  }
}

// Each draw pairs the four fields of one band with those of another, turned by some places. All nodes
// make the same draws.
void adapt(ivec2 node) {
  const int FEWEST_DRAWS = 8;
  vec4 weights = weights_at(node), response = vec4(0);
  float pairs = 0.0;
  int fields = field_count(), bands = bands_in_use();
  for (int draw = 0; draw < (fields > 1 ? max(bands, FEWEST_DRAWS) : 0); ++draw) {
    vec4 u = unit_interval(pcg4d(uvec4(random_key, draw, 0)));
    int band = draw % bands, other = int(u.x * float(fields)) / 4, lanes = min(fields - 4 * other, 4);
    int least_turn = int(band == other), turn = least_turn + int(u.y * float(lanes - least_turn));
    ivec4 own = ivec4(0, 1, 2, 3), partner = (own + turn) % lanes;
    vec4 valid = vec4(lessThan(own + 4 * band, ivec4(fields))) * vec4(notEqual(own + 4 * band, partner + 4 * other));
    mat4 pick = mat4(equal(partner, ivec4(0)), equal(partner, ivec4(1)), equal(partner, ivec4(2)), equal(partner, ivec4(3)));

    vec4 here = pressure_at(in_band(node, band)), other_here = pressure_at(in_band(node, other));
    for (int i = 0; i < 4; ++i) {
      ivec2 end = node + TUBES[i];
      vec4 drop = here - pressure_at(in_band(end, band)) - pick * (other_here - pressure_at(in_band(end, other)));
      // No tube carries more than the whole flow, whatever an unfinished solve says.
      vec4 growth = pow(params.food_strength * min(weights[i] * abs(drop), 1.0) + 1e-12, vec4(params.exponent));
      response[i] += dot(valid, growth / (1.0 + params.saturation * growth));
    }
    pairs += dot(valid, vec4(1));
  }
  // With nothing to join, the mesh waits.
  vec4 next = mix(conductance_at(node), response / max(pairs, 1.0), pairs > 0.0 ? params.time_step : 0.0);
  store_conductance(node, sign(weights) * max(next, LEAST_CONDUCTANCE));
}

void show_tubes(ivec2 node) { store_tubes(node, greatest(max(conductance_at(node), ARRIVING(conductance_at, node)))); }

// A grain heads for the node that most of its own field's flow goes to, and starts afresh at a dead end.
void drift(inout Agent grain) {
  const float TEXELS_PER_STEP = 0.45, RESTART_CHANCE = 0.01;
  vec2 place = grain.position / texel_side();
  ivec2 node = texel_under(grain.position);
  int field = int(grain.id % uint(max(field_count(), 1)));
  vec4 lane = vec4(equal(ivec4(0, 1, 2, 3), ivec4(field % 4)));
  vec4 leaving = weights_at(node), arriving = ARRIVING(weights_at, node);
  float pressure = dot(lane, pressure_at(in_band(node, field / 4))), most = 0.0;
  ivec2 next = node;
  for (int i = 0; i < 8; ++i) {
    ivec2 other = node + (i < 4 ? 1 : -1) * TUBES[i % 4];
    float flow = (i < 4 ? leaving : arriving)[i % 4] * (pressure - dot(lane, pressure_at(in_band(other, field / 4))));
    if (flow > most) next = other;
    most = max(most, flow);
  }
  grain.position = (place + limit(place_of(next) - place, TEXELS_PER_STEP)) * texel_side();
  confine(grain.position);
  bool lost = most < 1e-4 || random() < RESTART_CHANCE;
  for (int tries = 0; lost && tries < 16; ++tries) {
    node = texel_under(random_position());
    grain.position = min(place_of(node) * texel_side(), world_last());
    lost = tubes_at(node) < 0.01;
  }
}

float stat_food_sources() { return float(patch_count()); }
float stat_coverage(float tubes) { return float(tubes > 0.001); }
float stat_conductance_total(vec4 conductance) { return dot(conductance, vec4(1)); }
