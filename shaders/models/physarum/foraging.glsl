// The step among food and obstacles. Nothing here knows a route: agents only read three sensors.

// What survey() leaves in the grid `findings`. The first four are the greatest x, y, width - x and
// height - y of any food. Then come the greatest index of a texel of food, counted from either end.
const int LAST_FOOD = 4, FIRST_FOOD = 5, ANY_WALL = 6;
// A sensor that a wall hides reads less than any trail.
const float HIDDEN = -1e30;
// Couriers lay fractions, as whole numbers of these in `visits` and of these again in `faint`. Either
// counter holds 65,536 couriers on one texel.
const float FRACTIONS = 65536.0;

uint finding(int index) { return findings_at(ivec2(index, 0), 0u); }
void note_finding(int index, int value) {
  if (value > 0) raise_findings(ivec2(index, 0), 0u, uint(value));
}
bool any_wall() { return finding(ANY_WALL) != 0u; }

// The count of -1 tells the agents there to scatter.
void wipe(ivec2 texel) {
  store_trail(texel, vec4(0, 0, 0, -1));
  store_traffic(texel, 0.0);
}

void wound(uint row) {
  bool due = params.wound_interval > 0 && (step_number + 1u) % uint(max(params.wound_interval, 1)) == 0u;
  vec2 centre = unit_interval(pcg4d(uvec4(random_key, 0, 0))).xy * world_size;
  for_each_shared(x, 0, due ? trail_size().x : 0) {
    if (distance(vec2(x, row), centre) < 0.2 * min(world_size.x, world_size.y)) wipe(ivec2(x, row));
  }
}

void survey(uint row) {
  paint_terrain(row);
  for_each_under_brush(texel, row, pointer.tool == TOOL_ERASE, params.brush_radius) wipe(texel);
  wound(row);

  ivec4 bounds = ivec4(0);
  bool walls = false;
  for_each_shared(x, 0, food_size().x) {
    ivec2 texel = ivec2(x, row);
    bool wall = obstacles_at(texel) > 0.5;
    walls = walls || wall;
    if (!wall && food_at(texel) > 0.5) bounds = max(bounds, ivec4(texel, food_size() - texel));
  }
  bool fed = bounds.z > 0;
  int start = int(row) * food_size().x, texels = food_size().x * food_size().y;
  ivec4 rest = ivec4(fed ? ivec2(start + bounds.x, texels - start - food_size().x + bounds.z) : ivec2(0), walls, 0);
  for (int i = 0; i <= ANY_WALL; ++i) note_finding(i, (i < 4 ? bounds : rest)[i % 4]);
}

// An agent that a wall has covered, or that has been wiped away, tries a random place.
void leave_walls(inout Agent agent) {
  ivec2 texel = ivec2(agent.position);
  if (obstacles_at(texel) > 0.5 || trail_at(texel).a < 0.0) agent.position = random_position();
}

void start_among_walls(inout Agent agent) {
  for (int tries = 0; tries < 32; ++tries) leave_walls(agent);
}

vec3 sense_around_walls(Agent agent, Gait gait, vec3 attraction) {
  mat3x2 sensors = sensors_of(agent, gait);
  vec3 sensed = sense(sensors, attraction);
  bool walls = any_wall();
  for (int i = 0; i < 3; ++i) {
    // A mirrored edge would show agents their own trail, and strands would cling to it.
    bool outside = !world_wraps() && sensors[i] != clamp(sensors[i], vec2(0), world_size);
    if (!is_clear(agent.position, sensors[i] - agent.position, walls) || outside) sensed[i] = HIDDEN;
  }
  return sensed;
}

// An agent that a wall or, with `crowding`, another agent blocks stays and picks a new heading.
// Returns whether it moved.
bool advance(inout Agent agent, float speed) {
  vec4 u = random4();
  if (pointer.tool != TOOL_NONE) agent.heading += pointer_turn(agent);
  vec2 stride = speed * direction(agent.heading), target = agent.position + stride;
  bool clear = is_clear(agent.position, stride, any_wall());
  confine(target, agent.heading);
  if (u.y < params.respawn) {
    target = min(u.zw * world_size, world_last());
    clear = true;
  }
  ivec2 texel = ivec2(target);
  bool taken = params.crowding && texel != ivec2(agent.position) && trail_at(texel).a > 0.0;
  bool moves = clear && !taken && !is_wall(texel);
  if (moves) {
    agent.position = target;
  } else {
    agent.heading = TAU * (u.x - 0.5);
  }
  add_bodies(ivec2(agent.position), 0u, 1u);
  return moves;
}

// Jeff Jones's agents. Food lays trail too, and so pins the network that they contract into.
void forage(inout Agent agent) {
  leave_walls(agent);
  Gait gait = modulated_gait(agent);
  agent.heading += gait.turn * steering(sense_around_walls(agent, gait, attraction_of(agent.species)), random());
  if (advance(agent, gait.speed)) add_visits(ivec2(agent.position), agent.species, 1u);
}

// 0 or 1: the half of the food's bounding box, along its longer side, that a texel lies in.
uint end_of_food(ivec2 texel) {
  ivec2 high = ivec2(finding(0), finding(1)), low = food_size() - ivec2(finding(2), finding(3));
  ivec2 extent = high - low, from_middle = 2 * texel - low - high;
  return uint((extent.x > extent.y ? from_middle.x : from_middle.y) > 0);
}

// Two trails, as ants keep them. A courier that left end k of the food n steps ago is of species k,
// lays food_strength (1 - fade)^n of trail k, and climbs the other trail. A shorter route carries
// the fresher scent. Its journey is n + 1, or minus the steps that it has gone without ever eating.
void commute(inout Agent agent) {
  leave_walls(agent);
  vec4 u = random4();
  float journey = journeys[agent.row];
  journey += journey > 0.0 ? 1.0 : -1.0;
  agent.species &= 1u;
  // Couriers that have lost their way circle one another, and would never stop.
  if (max(journey, -3.0 * journey) > float(params.patience) && finding(FIRST_FOOD) > 0u) {
    int index = u.z < 0.5 ? int(finding(LAST_FOOD)) : food_size().x * food_size().y - int(finding(FIRST_FOOD));
    agent.position = vec2(index % food_size().x, index / food_size().x) + 0.5;
  }
  if (is_food(ivec2(agent.position))) {
    uint end = end_of_food(ivec2(agent.position));
    if (end != agent.species) agent.heading += PI;
    agent.species = end;
    journey = 1.0;
  }
  journeys[agent.row] = journey;

  Gait gait = modulated_gait(agent);
  vec3 sensed = sense_around_walls(agent, gait, vec3(agent.species, 1u - agent.species, 0));
  agent.heading += gait.turn * sign(steering(sensed, u.x)) + params.wander * (2.0 * u.y - 1.0);
  advance(agent, gait.speed);

  float scent = float(journey > 0.0) * (FRACTIONS - 1.0) * pow(1.0 - params.fade, max(journey - 1.0, 0.0));
  add_visits(ivec2(agent.position), agent.species, uint(scent));
  add_faint(ivec2(agent.position), agent.species, uint(fract(scent) * FRACTIONS));
}

bool holds_trail(ivec2 texel, ivec2 confined) {
  return (world_wraps() || texel == confined) && obstacles_at(confined) <= 0.5;
}

// The mean of the texels within blur_reach() along one axis, with 0 from the first wall on. One pass
// for each axis makes the box blur. Walls soak up trail, so strands do not cling to them.
#define MEAN_BETWEEN_WALLS(value_at, texel, axis, mean) \
  vec4 mean = value_at(texel); \
  { \
    bvec2 open = bvec2(true); \
    int i = 1, reach = blur_reach(); \
    do { \
      ivec2 before = confine_texel(texel - i * axis, trail_size()); \
      ivec2 after = confine_texel(texel + i * axis, trail_size()); \
      open = bvec2(ivec2(open) & ivec2(holds_trail(texel - i * axis, before), holds_trail(texel + i * axis, after))); \
      mean += float(open.x) * value_at(before) + float(open.y) * value_at(after); \
    } while (++i <= reach); \
    mean /= float(2 * reach + 1); \
  }

void blur_between_walls(ivec2 texel) {
  MEAN_BETWEEN_WALLS(trail_at, texel, ivec2(1, 0), mean)
  store_across(texel, mean);
}

// `count` is what is laid on the texel, as a number of agents for each trail.
void settle_with(ivec2 texel, vec3 count, float bodies) {
  MEAN_BETWEEN_WALLS(across_at, texel, ivec2(0, 1), box)
  float open = float(obstacles_at(texel) <= 0.5);
  store_trail(texel, open * vec4(lay(spread(trail_at(texel).rgb, box.rgb), count), bodies));
  store_traffic(texel, open * mix(traffic_at(texel), max(box.a, 0.0), 1.0 / params.memory));
}

vec3 visits_at(ivec2 texel) { return vec3(visits_at(texel, 0u), visits_at(texel, 1u), visits_at(texel, 2u)); }

void settle_foragers(ivec2 texel) {
  settle_with(texel, visits_at(texel) + food_at(texel) * params.food_strength / float(SPECIES), float(bodies_at(texel, 0u)));
}

// Food gives off the scent of its end, as if a courier stood on each texel.
// Nobody follows the third trail: it shows where couriers walk.
void settle_couriers(ivec2 texel) {
  vec2 whole = vec2(visits_at(texel, 0u), visits_at(texel, 1u)), faint = vec2(faint_at(texel, 0u), faint_at(texel, 1u));
  float bodies = float(bodies_at(texel, 0u));
  vec2 scent = (whole + faint / FRACTIONS) / FRACTIONS;
  float end = float(end_of_food(texel));
  scent += food_at(texel) * vec2(1.0 - end, end);
  settle_with(texel, vec3(params.food_strength * scent, bodies), bodies);
}
