// Steering that varies from place to place, in the spirit of Sage Jenson's Physarum works. With T the
// trail under an agent and m the map there, each of sensor distance, sensor angle, turn and speed is
//   its species' value x 2^(by_trail T / (T + trail_midpoint) + by_map m)

#include "lib/noise.glsl"

Gait modulated_gait(Agent agent) {
  ivec2 texel = ivec2(agent.position);
  float trail = dot(max(trail_at(texel).rgb, 0.0), vec3(1));
  float map = clamp(modulation_at(min(texel, modulation_size() - 1)), 0.0, 1.0);
  vec4 by_trail = vec4(params.sensor_distance_by_trail, params.sensor_angle_by_trail, params.turn_by_trail,
                       params.speed_by_trail);
  vec4 by_map = vec4(params.sensor_distance_by_map, params.sensor_angle_by_map, params.turn_by_map,
                     params.speed_by_map);
  vec4 factor = exp2(by_trail * trail / (trail + params.trail_midpoint) + by_map * map);
  if (!params.modulated) factor = vec4(1);

  // The limits keep the walk along a line of sight short.
  Gait gait = gait_of(agent.species);
  return Gait(min(factor.x * gait.sensor_distance, 200.0 * params.scale), min(factor.y * gait.sensor_angle, PI),
              min(factor.z * gait.turn, PI), min(factor.w * gait.speed, 20.0 * params.scale));
}

void move_modulated(inout Agent agent) { walk(agent, modulated_gait(agent)); }

// Four waves that each fit the world a whole number of times, with phases from the seed.
float swell_at(vec2 uv) {
  vec4 phases = unit_interval(pcg4d(uvec4(random_key.x, 0, 0, 0)));
  return dot(vec4(0.4, 0.3, 0.2, 0.2), cos(TAU * (uv.x * vec4(1, 1, 2, 3) + uv.y * vec4(0, 1, -1, 1) + phases)));
}

void lay_modulation(ivec2 texel) {
  if (modulation_given()) return;
  vec2 place = (vec2(texel) + 0.5 - 0.5 * world_size) / min(world_size.x, world_size.y);
  float radius = length(place), value = 0.0;
  if (params.pattern == PATTERN_DISC) value = 1.0 - smoothstep(0.1, 0.75, radius);
  if (params.pattern == PATTERN_RINGS) value = smoothstep(-0.6, 0.6, cos(TAU * radius / 0.36));
  if (params.pattern == PATTERN_CLOUDS) value = smoothstep(-0.2, 0.2, fbm(vec3(2.2 * place, 0.5), 2, 0.4, random_key.x));
  if (params.pattern == PATTERN_SWELL) value = smoothstep(-0.7, 0.7, swell_at((vec2(texel) + 0.5) / world_size));
  store_modulation(texel, value);
}

// A soft brush, several times as wide as that for walls, since a look needs room to show.
void paint_modulation(uint row) {
  float radius = 8.0 * params.brush_radius;
  ivec2 span = stroke_columns(pointer.tool == TOOL_MODULATE || pointer.tool == TOOL_ERASE, row, radius, modulation_size());
  for_each_shared(x, span.x, span.y) {
    ivec2 texel = ivec2(x, row);
    float touch = 1.0 - smoothstep(0.5, 1.0, distance_from_stroke(vec2(texel) + 0.5) / radius);
    float old = modulation_at(texel);
    store_modulation(texel, pointer.tool == TOOL_MODULATE ? max(old, touch) : min(old, 1.0 - touch));
  }
}
