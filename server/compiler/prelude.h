#pragma once

#include <string>
#include <vector>

#include "server/manifest/definition.h"
#include "server/manifest/functions.h"

namespace throng::model {

// The GLSL that declares a model's constants, parameters and state.
std::string GeneratePrelude(const v1::Manifest& manifest, ShaderKind kind);

// The fields that have a buffer: `id`, the model's own, and `row` if storage gets reordered. An
// agent's row is its place in id order.
std::vector<v1::Field> StoredFields(const v1::Manifest& manifest);

}  // namespace throng::model
