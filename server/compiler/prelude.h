#pragma once

#include <string>

#include "server/manifest/definition.h"

namespace throng::model {

// The GLSL that declares a model's constants, parameters and state.
std::string GeneratePrelude(const Definition& definition, ShaderKind kind);

}  // namespace throng::model
