#pragma once

#include <string>

#include "server/manifest/definition.h"
#include "server/manifest/functions.h"

// What a model gets for the parts that it leaves out.
namespace throng::model {

// Adds kinds, a world, positions, column names, passes and stats, and the parameters that those
// need.
void AddDefaults(Definition& definition);

// The GLSL behind those passes. It follows the model's own.
std::string DefaultFunctions(const Definition& definition, ShaderKind kind);

}  // namespace throng::model
