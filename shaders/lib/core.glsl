// What every kernel of a model can use. The generated prelude includes it.

const float PI = 3.14159265359;
const float TAU = 6.28318530718;

const uint TOOL_NONE = 0u;

struct Pointer {
  vec2 position;
  uint tool;        // TOOL_NONE, or TOOL_ and the name of one of the model's tools
  uint steps_held;  // 0 in the first step of a press
};

// The grid that agents are sorted into; see lib/cells.glsl.
struct Cells {
  vec3 per_unit;
  float reach;  // the longest search that the grid was made for
  ivec3 count;
  uint crowded_at;  // while every cell holds fewer agents, no search can pass crowd_limit
};

#ifndef ARGUMENTS
#define ARGUMENTS uint none;
#endif
struct Arguments { ARGUMENTS };

// Filled from engine::Constants.
layout(push_constant) uniform constants_block {
  uvec2 random_key;
  uint step_number;
  uint repetition;
  Pointer pointer;
  layout(offset = 32) Point world_origin;
  layout(offset = 44) uint world_boundary;
  layout(offset = 48) Point world_size;
  layout(offset = 64) Cells cells;
  layout(offset = 96) Arguments arguments;
} constants;

// lavapipe 22.3 crashes when it tries to specialise a kernel on a push constant that decides a
// branch. It leaves a value alone once a zero that it cannot see through has been added. The
// third axis counts the worlds of an ensemble, of which there are fewer than 2^16.
#ifdef HIDE_CONSTANTS_
#define OPAQUE(value) ((value) + int(gl_WorkGroupID.z >> 16))
#else
#define OPAQUE(value) (value)
#endif

uvec2 random_key = OPAQUE(constants.random_key);
uint step_number = OPAQUE(constants.step_number);  // its low 32 bits
uint repetition = OPAQUE(constants.repetition);    // counts the runs of a pass that has `repeat`
Pointer pointer = Pointer(OPAQUE(constants.pointer.position), OPAQUE(constants.pointer.tool),
                          OPAQUE(constants.pointer.steps_held));
Point world_origin = OPAQUE(constants.world_origin);
Point world_size = OPAQUE(constants.world_size);
uint world_boundary = OPAQUE(constants.world_boundary);
Cells cells = Cells(OPAQUE(constants.cells.per_unit), OPAQUE(constants.cells.reach),
                    OPAQUE(constants.cells.count), OPAQUE(constants.cells.crowded_at));
Arguments arguments = constants.arguments;  // the engine kernel's own

// No agent has it.
const uint NO_ID = ~0u;

// Of the agent that a pass's function is called for. The engine sets them.
uint own_id_, own_row_, own_slot_;

#include "lib/arrays.glsl"
#include "lib/groups.glsl"
#include "lib/places.glsl"
#include "lib/random.glsl"

uint bits_of(uint value) { return value; }
uint bits_of(float value) { return floatBitsToUint(value); }
uvec2 bits_of(vec2 value) { return floatBitsToUint(value); }
uvec3 bits_of(vec3 value) { return floatBitsToUint(value); }
uvec4 bits_of(vec4 value) { return floatBitsToUint(value); }

// The unit vector at an angle from +x towards +y.
vec2 direction(float angle) { return vec2(cos(angle), sin(angle)); }

// The same angle, from -PI to PI.
float wrap_angle(float angle) { return angle - TAU * round(angle / TAU); }

// The inverse of direction(). Unlike atan(), it is defined for the zero vector.
float angle_of(vec2 v) { return v == vec2(0) ? 0.0 : atan(v.y, v.x); }

// Like normalize(), but zero stays zero.
vec2 unit(vec2 v) { return dot(v, v) > 1e-36 ? v * inversesqrt(dot(v, v)) : vec2(0); }
vec3 unit(vec3 v) { return dot(v, v) > 1e-36 ? v * inversesqrt(dot(v, v)) : vec3(0); }

// v, shortened if it is longer than `most`.
vec2 limit(vec2 v, float most) { return dot(v, v) > most * most ? most * unit(v) : v; }
vec3 limit(vec3 v, float most) { return dot(v, v) > most * most ? most * unit(v) : v; }

#include "lib/world.glsl"
#include "lib/faults.glsl"
#include "lib/checks.glsl"
