// In each step an animal walks, spends 1 of its energy, and may eat, starve or give birth.
// Agents all move at once, so a meal takes two passes. First each claims its cell. Then, in each cell,
// the sheep that holds the claim eats the grass, and the wolf that holds the claim eats that sheep.

const uint SHEEP = 0u, WOLF = 1u;

void start(inout Agent animal) {
  animal.position = random_position();
  animal.heading = TAU * (random() - 0.5);
  animal.species = random() < params.wolves ? WOLF : SHEEP;
  animal.energy = 2.0 * params.gain[animal.species] * random();
}

void sow(ivec2 cell) { store_grass(cell, min(2.0 * random(), 1.0)); }

void roam(inout Agent animal) {
  animal.heading += params.wander * (random() - random());
  animal.position += params.speed[animal.species] * direction(animal.heading);
  confine(animal.position, animal.heading);
  // The greatest ticket wins, whatever the order of arrival. No ticket is 0.
  animal.ticket = random_ticket(animal.id);
  raise_claims(texel_under(animal.position, claims_size()), animal.species, animal.ticket);
}

void live(inout Agent animal) {
  ivec2 cell = texel_under(animal.position, claims_size());
  bool holds_claim = claims_at(cell, animal.species) == animal.ticket;
  bool food = animal.species == SHEEP ? grass_at(cell) >= 1.0 : claims_at(cell, SHEEP) != 0u;
  bool caught = holds_claim && animal.species == SHEEP && claims_at(cell, WOLF) != 0u;
  animal.energy += (holds_claim && food ? params.gain[animal.species] : 0.0) - 1.0;

  if (caught || animal.energy < 0.0) {
    die();
  } else if (random() < params.fertility[animal.species]) {
    animal.energy /= 2.0;
    Agent child = animal;
    child.heading = TAU * (random() - 0.5);
    spawn(child);
  }
}

void grow(ivec2 cell) {
  bool eaten = grass_at(cell) >= 1.0 && claims_at(cell, SHEEP) != 0u;
  store_grass(cell, eaten ? 0.0 : min(grass_at(cell) + 1.0 / params.regrowth, 1.0));
}

float stat_animals(Agent animal, uint species) { return float(animal.species == species); }
float stat_pasture(float grass) { return float(grass >= 1.0); }
