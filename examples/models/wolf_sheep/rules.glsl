// In each step every animal walks to a neighbouring cell and spends 1 of its energy. It may then eat,
// starve or breed. All act at once, so they draw lots: of the sheep in a cell one gets to graze, and of
// the wolves there one gets that sheep.

void place(out vec2 position, out float energy, float gain) {
  position = floor(random_position()) + 0.5;
  energy = 2.0 * gain * random();
}

void start(inout Sheep sheep) { place(sheep.position, sheep.energy, params.sheep_gain); }
void start(inout Wolf wolf) { place(wolf.position, wolf.energy, params.wolf_gain); }

void sow(ivec2 cell) {
  store_ripe(cell, 0u, step_number + (random() < 0.5 ? 0u : 1u + uint(random() * float(params.regrowth))));
}

void stroll(inout vec2 position) {
  uint way = (5u + uint(8.0 * random())) % 9u;  // of the nine cells, all but the middle one
  position += vec2(way % 3u, way / 3u) - 1.0;
  confine(position);
}

void roam(inout Sheep sheep) {
  stroll(sheep.position);
  claim_pasture(ivec2(sheep.position));
}

void roam(inout Wolf wolf) {
  stroll(wolf.position);
  claim_prey(pasture_winner(ivec2(wolf.position)));
}

// A birth halves the energy.
bool breeds(inout float energy, float fertility) {
  bool born = random() < fertility;
  if (born) energy /= 2.0;
  return born;
}

void live(inout Sheep sheep) {
  ivec2 cell = ivec2(sheep.position);
  bool grazes = won_pasture() && ripe_at(cell, 0u) <= step_number;
  if (grazes) store_ripe(cell, 0u, step_number + uint(params.regrowth));
  sheep.energy += (grazes ? params.sheep_gain : 0.0) - 1.0;
  if (prey_winner(sheep.id) != NO_ID || sheep.energy < 0.0) die();
  else if (breeds(sheep.energy, params.sheep_fertility)) spawn(sheep);
}

void live(inout Wolf wolf) {
  wolf.hunger = won_prey() ? 0 : wolf.hunger + 1;
  wolf.energy += (wolf.hunger == 0 ? params.wolf_gain : 0.0) - 1.0;
  if (wolf.energy < 0.0) die();
  else if (breeds(wolf.energy, params.wolf_fertility)) spawn(wolf);
}
