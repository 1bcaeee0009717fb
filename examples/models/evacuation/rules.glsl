// Each person wants to walk at the speed v0 in the direction e of the shortest way out, and is pushed by others
// and by the nearest wall. A push weakens with the gap between them:
//   dv/dt = (v0 e - v) / reaction + the sum of weight * repulsion * exp(-gap / range) + noise
// The forces only steer. What keeps people out of walls is possible_move().

#include "plan.glsl"

const float BEHIND = 0.5;     // the weight of somebody behind, where one ahead has 1
const float TOP_SPEED = 1.3;  // times v0
// The hardest pushes, as multiples of a person's own drive v0 / reaction.
const float BY_WALL = 1.0, BY_CROWD = 6.0;

bool is_wall(ivec2 texel) { return walls_at(texel) > 0.0; }
bool is_exit(ivec2 texel) { return exits_at(texel) > 0.0; }
ivec2 texel_at(vec2 position) { return texel_under(position, walls_size()); }
float way_left(vec2 position) { return way_out_at(texel_at(position)); }

// A place to start for anybody who finds no floor by chance.
void note_floor(ivec2 texel) {
  if (!is_wall(texel)) atomicMax(last_floor[0], uint(texel.y << 16 | texel.x));
}

void start(inout Agent person) {
  ivec2 texel = texel_at(random_position());
  for (int i = 0; i < 10000 && (is_wall(texel) || is_exit(texel)); ++i) texel = texel_at(random_position());
  if (is_wall(texel)) texel = ivec2(last_floor[0] & 0xffffu, last_floor[0] >> 16);
  person.position = (vec2(texel) + 0.1 + 0.8 * random4().xy) * world_size / vec2(walls_size());
  person.pace = clamp(1.0 + 0.19 * random_normal4().x, 0.5, 1.5);
}

// Whether the box that a move spans, and a little more ahead, is in the world and holds no wall.
bool is_clear(vec2 from, vec2 move) {
  vec2 to = from + move + 0.1 * sign(move) / params.detail;
  ivec2 first = texel_at(min(from, to)), last = texel_at(max(from, to));
  bool clear = to == clamp(to, vec2(0), world_size);
  for (int y = first.y; y <= last.y; ++y) {
    for (int x = first.x; x <= last.x; ++x) clear = clear && !is_wall(ivec2(x, y));
  }
  return clear;
}

// As much of the move as is clear. Each axis is cut short by itself, so that people slide along walls.
vec2 possible_move(vec2 from, vec2 wanted) {
  vec2 move = vec2(0);
  for (int i = 0, axis = int(abs(wanted.y) > abs(wanted.x)); i < 2; ++i, axis = 1 - axis) {
    move[axis] = wanted[axis];
    while (move[axis] != 0.0 && !is_clear(from, move)) move[axis] *= abs(move[axis]) > 0.01 ? 0.5 : 0.0;
  }
  return move;
}

float push_across(float gap) { return params.repulsion * exp(-gap / params.range); }

// The slope of the clearance. It vanishes midway between two walls, whose pushes cancel there.
vec2 away_from_walls(ivec2 texel) {
  ivec2 low = max(texel - 1, 0), high = min(texel + 1, clearance_size() - 1);
  return 0.5 * params.detail * vec2(clearance_at(ivec2(high.x, texel.y)) - clearance_at(ivec2(low.x, texel.y)),
                                    clearance_at(ivec2(texel.x, high.y)) - clearance_at(ivec2(texel.x, low.y)));
}

// Walls, and people with farther to go, turn a person aside but never back. So no doorway jams for good.
vec2 never_back(vec2 push, vec2 ahead) { return push - min(dot(push, ahead), 0.0) * ahead; }

void walk(inout Agent person) {
  float left = way_left(person.position), speed = params.speed * person.pace;
  vec2 ahead = way_out_downhill(person.position), crowd = vec2(0);
  for_each_neighbour(other, 2.0 * params.radius + 5.0 * params.range) {
    float lag = way_left(other.position) - left;
    if (abs(lag) > other.distance + 1.0) continue;  // a wall is between them
    vec2 towards = unit(other.offset);
    float weight = mix(BEHIND, 1.0, 0.5 + 0.5 * dot(towards, ahead));
    vec2 shove = -weight * push_across(other.distance - 2.0 * params.radius) * towards;
    crowd += neighbour_weight * (lag >= 0.0 ? never_back(shove, ahead) : shove);
  }
  float to_wall = clearance_at(texel_at(person.position)), drive = speed / params.reaction;
  vec2 wall = min(push_across(to_wall - params.radius), BY_WALL * drive) * away_from_walls(texel_at(person.position));

  vec2 push = limit(crowd, BY_CROWD * drive) + never_back(wall, ahead);
  vec2 force = (speed * ahead - person.velocity) / params.reaction + push;
  vec2 velocity = person.velocity + force * params.dt + params.noise * sqrt(params.dt) * random_normal4().xy;
  // Strides are short beside a wall or an exit, so that nobody keeps overshooting a narrow door.
  float stride = min(TOP_SPEED * speed * params.dt, min(to_wall, left));
  vec2 move = possible_move(person.position, limit(velocity * params.dt, stride));
  person.position += move;
  person.velocity = move / params.dt;
  if (way_left(person.position) == 0.0) die();
}

float stat_inside(Agent person) { return 1.0; }
float stat_trapped(Agent person) { return float(way_left(person.position) == NO_WAY); }
