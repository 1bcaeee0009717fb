#pragma once

#include <cstdint>
#include <string_view>

#include "server/sandbox/spirv.h"

// Watches a checked kernel for races on tables and grids. The module must still have its lines.
namespace throng::model {

// Whether it writes to any of them, or uses one in several ways.
bool MayRace(const Module& module);

// Adds a call of touch_() from lib/races.glsl, which the module must hold, to each such access.
void WatchRaces(Module& module);

// What a report calls a resource, such as "table_scores".
std::uint32_t SubjectOf(std::string_view resource);

}  // namespace throng::model
