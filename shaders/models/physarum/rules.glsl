// Slime mould, after Jeff Jones (2010). Agents follow a trail that they themselves lay.
// `scale` multiplies every length, and leaves times, angles and amounts for each texel alone.

#include "tally.glsl"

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

// How an agent senses and moves. Angles are in radians.
struct Gait {
  float sensor_distance, sensor_angle, turn, speed;
};

Gait gait_of(uint s) {
  return Gait(params.scale * OF_SPECIES(s, params.sensor_distance), radians(OF_SPECIES(s, params.sensor_angle)),
              OF_SPECIES(s, params.turn), params.scale * OF_SPECIES(s, params.speed));
}

vec3 attraction_of(uint s) {
  vec3 rows[SPECIES];
  for (uint i = 0u; i < SPECIES; ++i) {
    rows[i] = vec3(params.attraction[i][0], params.attraction[i][1], params.attraction[i][2]);
  }
  return OF_SPECIES(s, rows);
}

// Where the sensors are: ahead, left and right.
mat3x2 sensors_of(Agent agent, Gait gait) {
  vec2 reach = gait.sensor_distance * direction(agent.heading), spread = direction(gait.sensor_angle);
  vec2 along = agent.position + spread.x * reach, aside = spread.y * vec2(-reach.y, reach.x);
  return mat3x2(agent.position + reach, along - aside, along + aside);
}

float sense(vec2 position, vec3 attraction) {
  return dot(attraction, trail_at(confine_texel(ivec2(floor(position)), trail_size())).rgb);
}

vec3 sense(mat3x2 sensors, vec3 attraction) {
  return vec3(sense(sensors[0], attraction), sense(sensors[1], attraction), sense(sensors[2], attraction));
}

// With F, L and R the trail sensed ahead, left and right, and u uniform in [0, 1), in units of `turn`:
//   0 if F >= both,  2u - 1 if F <= both,  otherwise u towards the larger side.
float steering(vec3 sensed, float u) {
  float ahead = sensed.x, left = sensed.y, right = sensed.z;
  if (ahead >= left && ahead >= right) return 0.0;
  if (ahead <= left && ahead <= right) return 2.0 * u - 1.0;
  return right > left ? u : -u;
}

// At a distance d from the pointer, 5 <= d <= reach:  gravity (1 - d / reach) (bearing - heading)
float pointer_turn(Agent agent) {
  vec2 offset = offset_between(agent.position, pointer.position);
  float d = length(offset) / params.scale;
  if (pointer.tool != TOOL_ATTRACT && pointer.tool != TOOL_REPEL) return 0.0;
  if (d < 5.0 || d > params.gravity_reach) return 0.0;
  float gravity = pointer.tool == TOOL_ATTRACT ? params.gravity : -params.gravity;
  return gravity * (1.0 - d / params.gravity_reach) * wrap_angle(angle_of(offset) - agent.heading);
}

void walk(inout Agent agent, Gait gait) {
  vec4 u = random4();
  agent.heading += gait.turn * steering(sense(sensors_of(agent, gait), attraction_of(agent.species)), u.x);
  if (pointer.tool != TOOL_NONE) agent.heading += pointer_turn(agent);

  agent.position += gait.speed * direction(agent.heading);
  confine(agent.position, agent.heading);

  if (u.y < params.respawn) agent.position = min(u.zw * world_size, world_last());
  count_visit(ivec2(agent.position), agent.species);
}

void move(inout Agent agent) { walk(agent, gait_of(agent.species)); }

// The radius R of the narrowest box that is `scale` times as wide as one of radius r = blur_radius.
int blur_reach() { return max(int((float(params.blur_radius) + 0.5) * params.scale + 0.4999), 1); }

// Blurring a share D with such a box adds the variance D R (R + 1) / 3, which must grow as scale^2:
//   D = diffusion scale^2 r (r + 1) / (R (R + 1))
float blurred_share() {
  int r = params.blur_radius, reach = blur_reach();
  float ratio = params.scale * params.scale * float(r * (r + 1)) / float(reach * (reach + 1));
  return params.scale == 1.0 ? params.diffusion : min(params.diffusion * ratio, 1.0);
}

// T <- clamp((1 - decay) mix(T, box(T), D) + deposit count - evaporation, 0, trail_max)
vec3 spread(vec3 trail, vec3 box) { return (1.0 - params.decay) * mix(trail, box, blurred_share()); }
vec3 lay(vec3 trail, vec3 count) {
  return clamp(trail + params.deposit * count - params.evaporation, 0.0, params.trail_max);
}

vec4 settle(ivec2 texel, vec4 trail, vec4 box) {
  uint tally = tally_at(texel, 0u);
  vec3 old = spread(trail.rgb, box.rgb);
  return vec4((tally & CROWDED) == 0u ? lay(old, vec3(counters_of(tally))) : old, 0);
}

void settle_crowds(uint entry) {
  if (carries[entry] == NO_CARRY) return;
  ivec2 texel = texel_of_carry(carries[entry]);
  store_trail(texel, vec4(lay(trail_at(texel).rgb, take_crowd(texel)), 0));
  carries[entry] = NO_CARRY;
}

float stat_trail_total(vec4 trail) { return trail.r + trail.g + trail.b; }

float stat_coverage(vec4 trail) { return float(stat_trail_total(trail) > 0.1); }

// These have passes of their own, so that they cost nothing while they are off.
#include "lib/terrain.glsl"
#include "modulation.glsl"
#include "foraging.glsl"
