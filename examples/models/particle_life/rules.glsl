// At the distance r, as a share of the radius, a particle is pulled towards another with the force
//   r / core - 1                                      within the core, which always repels
//   attraction (1 - |2 r - 1 - core| / (1 - core))    beyond it
// and then  v <- (1 - friction) v + strength sum of forces,  x <- x + v
// Forces need not be mutual, so momentum is not conserved: that is what makes things chase.

float force(float r, float attraction) {
  if (r < params.core) return r / params.core - 1.0;
  return attraction * (1.0 - abs(2.0 * r - 1.0 - params.core) / (1.0 - params.core));
}

void move(inout Agent particle) {
  vec2 pull = vec2(0);
  float nearest = params.radius;
  particle.kin = 0u;
  for_each_neighbour(other, params.radius) {
    float attraction = params.attraction[particle.species][other.species];
    pull += force(other.distance / params.radius, attraction) * unit(other.offset);
    if (other.distance < nearest) particle.kin = uint(other.species == particle.species);
    nearest = min(nearest, other.distance);
  }
  particle.velocity = (1.0 - params.friction) * particle.velocity + params.strength * float(neighbour_weight) * pull;

  vec2 away = offset_between(pointer.position, particle.position);
  if (pointer.tool == TOOL_SCATTER && length(away) < 2.0 * params.radius) particle.velocity += 0.3 * unit(away);

  particle.position += particle.velocity;
  confine(particle.position, particle.velocity);
}
