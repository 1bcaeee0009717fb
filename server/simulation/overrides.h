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
v1::Scene WithOverrides(v1::Scene scene, const model::Values& overrides, const v1::Model& model);

// The same for a scene whose agents are about to come from a file. Until then it has the fewest
// that its model allows, so that only the file's number is held against any limit.
v1::Scene AwaitingAgents(v1::Scene scene, model::Values overrides, const v1::Model& model);

// Its preset, with its own values laid over that. Throws Error with the line.
model::Parameters ParametersOf(const v1::Scene& scene, const v1::Model& model);

}  // namespace throng::engine
