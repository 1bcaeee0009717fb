// Reports the first mistake of a checked model; see server/core/shader_check_report.cpp. CHECKED is the
// place of the pass's function. Names end in _, which those of a manifest cannot.

#ifdef CHECKED

// Its binding is explicit for the same reason as that of `population`.
layout(binding = 1) buffer mistake {
  uint mistake_kind_, mistake_place_, mistake_step_, mistake_subject_;
  ivec4 mistake_numbers_;
};

// The compiler sets it before each call and each index in the model's files.
uint checked_place_ = CHECKED;

void report_(uint kind, uint place, uint subject, ivec4 numbers) {
  if (atomicCompSwap(mistake_kind_, 0u, kind) != 0u) return;
  mistake_place_ = place;
  mistake_step_ = step_number;
  mistake_subject_ = subject;
  mistake_numbers_ = numbers;
}

// The compiler adds its calls, after it has dropped what nothing calls.
void check_index_(const uint index, const uint count) {
  if (index >= count) report_(1u, checked_place_, 0u, ivec4(index, 0, count, 0));
}
bool keep_checks_() {
  check_index_(0u, 1u);
  return true;
}
bool checks_kept_ = keep_checks_();

void check_texel_(uint grid, ivec2 texel, ivec2 size) {
  if (texel != clamp(texel, ivec2(0), size - 1)) report_(2u, checked_place_, grid, ivec4(texel, size));
}

void check_texel_(uint grid, ivec3 texel, ivec3 size) {
  check_texel_(grid, texel.xy, size.xy);
  check_index_(uint(texel.z), uint(size.z));
}

void check_finite_(uint kind, uint field, uint id, uvec4 bits) {
  if (any(equal(bits & 0x7f800000u, uvec4(0x7f800000u)))) report_(3u, CHECKED, field, ivec4(id, kind, 0, 0));
}

void check_position_(uint kind, uint id, Point position) {
  bool outside = !world_is_open() && position != clamp(position, Point(0), world_size);
  if (outside) report_(4u, CHECKED, 0u, ivec4(id, kind, 0, 0));
}

#ifdef MAY_RACE_
#include "lib/races.glsl"
#endif

#define IF_CHECKED(statement) statement
#else
#define IF_CHECKED(statement)
#endif
