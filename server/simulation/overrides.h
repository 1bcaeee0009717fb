#pragma once

#include <string_view>

#include "server/manifest/parameters.h"
#include "throng/v1/scene.pb.h"

// Values that a user gives on top of those that a scene or a command has.
namespace throng::engine {

// Whether setting one key sets all that the other does, as "speed" does for "speed.0".
bool Covers(std::string_view key, std::string_view other);
inline bool Overlap(std::string_view a, std::string_view b) { return Covers(a, b) || Covers(b, a); }

// Each override replaces what `values` has for its key, and for the keys below it.
void Override(model::Values& values, const model::Values& overrides);

// An error in one of the overrides is not blamed on a line of the scene.
v1::Scene WithOverrides(v1::Scene scene, const model::Values& overrides);

}  // namespace throng::engine
