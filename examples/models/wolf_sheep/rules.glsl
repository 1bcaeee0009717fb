// In each step every animal walks to a neighbouring cell and spends 1 of its energy. It may then eat,
// starve or breed. All act at once, so those that want the same grass or the same sheep draw lots.

void place(out vec2 position, out float energy, float gain) {
  position = floor(random_position()) + 0.5;
  energy = 2.0 * gain * random();
}

void start(inout Sheep sheep) { place(sheep.position, sheep.energy, params.sheep_gain); }
void start(inout Wolf wolf) { place(wolf.position, wolf.energy, params.wolf_gain); }
void sow(ivec2 cell) { store_bare(cell, random() < 0.5 ? 0.0 : ceil(random() * float(params.regrowth))); }

void stroll(inout vec2 position) {
  position += round(direction(TAU / 8.0 * floor(8.0 * random())));
  confine(position);
}

void roam(inout Sheep sheep) {
  stroll(sheep.position);
  if (bare_at(ivec2(sheep.position)) == 0.0) claim_grass(ivec2(sheep.position));
}

void roam(inout Wolf wolf) {
  stroll(wolf.position);
  ++wolf.hunger;
}

// Each of the sheep in its cell is as likely to be the last that it claims.
void hunt(inout Wolf wolf) {
  float seen = 0.0;
  for_each_sheep_within(sheep, 0.5) {
    if (wolf.hunger > 0 && !sheep.caught && random() * ++seen < 1.0) claim_prey(sheep.id);
  }
}

void feed(inout Wolf wolf) { if (won_prey()) wolf.hunger = 0; }
void fall(inout Sheep sheep) { if (prey_winner(sheep.id) != NO_ID) sheep.caught = true; }

// A birth halves the energy.
bool breeds(inout float energy, float fertility) {
  bool born = energy >= 0.0 && random() < fertility;
  if (born) energy /= 2.0;
  return born;
}

void live(inout Sheep sheep) {
  sheep.energy += (won_grass() ? params.sheep_gain : 0.0) - 1.0;
  if (sheep.caught || sheep.energy < 0.0) die();
  else if (breeds(sheep.energy, params.sheep_fertility)) spawn(sheep);
}

void live(inout Wolf wolf) {
  wolf.energy += (wolf.hunger == 0 ? params.wolf_gain : 0.0) - 1.0;
  if (wolf.energy < 0.0) die();
  else if (breeds(wolf.energy, params.wolf_fertility)) spawn(wolf);
}

void grow(ivec2 cell) {
  store_bare(cell, grass_winner(cell) != NO_ID ? float(params.regrowth) : max(bare_at(cell) - 1.0, 0.0));
}
