#version 450
// field[i].component = column[i]

#define ARGUMENTS uint stride; uint component; uint rows;
#include "prelude.glsl"

layout(local_size_x = AGENT_GROUP_SIZE) in;

readonly buffer column { uint column_values[]; };
writeonly buffer field { uint field_words[]; };

void main() {
  uint slot = invocation_index();
  if (slot >= arguments.rows) return;
  field_words[slot * arguments.stride + arguments.component] = column_values[slot];
}
