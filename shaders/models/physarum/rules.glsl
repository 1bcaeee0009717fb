// Slime mould, after Jeff Jones (2010). Agents follow a trail that they themselves lay.

// A species' value. Three fixed loads and a choice are cheaper than a load that differs by lane.
#define OF_SPECIES(s, values) (s == 0u ? values[0] : s == 1u ? values[1] : values[2])

void start(inout Agent agent) {
  vec4 u = random4();
  agent.species = min(uint(u.x * float(SPECIES)), SPECIES - 1u);
  agent.heading = TAU * (u.y - 0.5);
  agent.position = random_position();
  if (params.start_shape == START_SHAPE_UNIFORM) return;

  // Evenly over a disc, or over its rim, facing the middle.
  float inner = params.start_shape == START_SHAPE_RING ? 0.9 : 0.0;
  float radius = 0.4 * min(world_size.x, world_size.y) * sqrt(mix(inner * inner, 1.0, u.z));
  agent.position = 0.5 * world_size - radius * direction(agent.heading);
}

float sense(vec2 position, vec3 attraction) {
  return dot(attraction, trail_at(confine_texel(ivec2(floor(position)), trail_size())).rgb);
}

// With F, L and R the trail sensed ahead, left and right, and u uniform in [0, 1), in units of `turn`:
//   0 if F >= both,  2u - 1 if F <= both,  otherwise u towards the larger side.
float steering(Agent agent, float u) {
  uint s = agent.species;
  vec3 rows[SPECIES];
  for (uint i = 0u; i < SPECIES; ++i) {
    rows[i] = vec3(params.attraction[i][0], params.attraction[i][1], params.attraction[i][2]);
  }
  vec3 attraction = OF_SPECIES(s, rows);
  vec2 reach = OF_SPECIES(s, params.sensor_distance) * direction(agent.heading);
  vec2 spread = direction(radians(OF_SPECIES(s, params.sensor_angle)));
  vec2 along = agent.position + spread.x * reach, aside = spread.y * vec2(-reach.y, reach.x);

  float ahead = sense(agent.position + reach, attraction);
  float left = sense(along - aside, attraction);
  float right = sense(along + aside, attraction);
  if (ahead >= left && ahead >= right) return 0.0;
  if (ahead <= left && ahead <= right) return 2.0 * u - 1.0;
  return right > left ? u : -u;
}

// At a distance d from the pointer, 5 <= d <= reach:  gravity (1 - d / reach) (bearing - heading)
float pointer_turn(Agent agent) {
  vec2 offset = offset_between(agent.position, pointer.position);
  float d = length(offset);
  if (d < 5.0 || d > params.gravity_reach) return 0.0;
  float gravity = pointer.tool == TOOL_ATTRACT ? params.gravity : -params.gravity;
  return gravity * (1.0 - d / params.gravity_reach) * wrap_angle(angle_of(offset) - agent.heading);
}

void move(inout Agent agent) {
  vec4 u = random4();
  agent.heading += OF_SPECIES(agent.species, params.turn) * steering(agent, u.x);
  if (pointer.tool != TOOL_NONE) agent.heading += pointer_turn(agent);

  agent.position += OF_SPECIES(agent.species, params.speed) * direction(agent.heading);
  confine(agent.position, agent.heading);

  if (u.y < params.respawn) agent.position = min(u.zw * world_size, world_last());
  add_visits(ivec2(agent.position), agent.species, 1u);
}

// T <- clamp((1 - decay) mix(T, box(T), diffusion) + deposit count - evaporation, 0, trail_max)
vec4 settle(ivec2 texel, vec4 trail, vec4 box) {
  vec3 count = vec3(visits_at(texel, 0u), visits_at(texel, 1u), visits_at(texel, 2u));
  vec3 spread = (1.0 - params.decay) * mix(trail.rgb, box.rgb, params.diffusion);
  return vec4(clamp(spread + params.deposit * count - params.evaporation, 0.0, params.trail_max), 0);
}

float stat_trail_total(vec4 trail) { return trail.r + trail.g + trail.b; }

float stat_coverage(vec4 trail) { return float(stat_trail_total(trail) > 0.1); }
