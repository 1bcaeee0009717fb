// With unit offsets r_j to the others, and their directions v_j, a fish wants to go along
//   -sum of r_j over the zone of repulsion, if anyone is there, and otherwise
//   n(sum of v_j over the zone of orientation, itself included) + n(sum of r_j over that of attraction)
// It turns that way, with an error, by at most `turning`. One step is 0.1 s of the paper's.

// Positions are summed in fixed point, so that the order of the fish cannot matter.
const float COUNTS_PER_UNIT = 256.0;

void start(inout Agent fish) {
  fish.position = 1.5 * pow(float(params.agents) * random(), 1.0 / 3.0) * random_unit();
  fish.velocity = random_unit();
}

vec3 wish_of(Agent fish) {
  vec3 away = vec3(0), along = vec3(0), towards = vec3(0);
  float aligning = params.repulsion + params.orientation, blind = cos(radians(0.5 * params.sight));
  for_each_neighbour(other, aligning + params.attraction) {
    vec3 bearing = unit(other.offset);
    if (other.distance < params.repulsion) away -= bearing;
    else if (dot(bearing, fish.velocity) < blind) continue;
    else if (other.distance < aligning) along += other.velocity;
    else towards += bearing;
  }
  if (away != vec3(0)) return unit(away);
  if (along != vec3(0)) along += fish.velocity;
  return along == vec3(0) && towards == vec3(0) ? fish.velocity : unit(unit(along) + unit(towards));
}

void forget(uint axis) { sums[axis] = 0u; }

void swim(inout Agent fish) {
  vec3 wish = unit(wish_of(fish) + params.error * random_normal4().xyz), old = fish.velocity;
  float ahead = dot(wish, old), most = radians(params.turning);
  vec3 aside = unit(wish - ahead * old);
  fish.velocity = ahead >= cos(most) ? wish : unit(cos(most) * old + sin(most) * aside);
  fish.position += params.speed * fish.velocity;
  fish.turn = mix(fish.turn, fish.velocity - old, 0.1);
  ivec3 counts = ivec3(round(COUNTS_PER_UNIT * fish.position));
  for (int axis = 0; axis < 3; ++axis) atomicAdd(sums[axis], uint(counts[axis]));
}

// The rules depend only on offsets, so the origin can travel with the group.
void recentre(inout Agent fish) {
  fish.position -= vec3(ivec3(sums[0], sums[1], sums[2])) / (COUNTS_PER_UNIT * float(params.agents));
}

vec3 stat_polarisation(Agent fish) { return fish.velocity; }
vec3 stat_milling(Agent fish) { return cross(unit(fish.position), fish.velocity); }
