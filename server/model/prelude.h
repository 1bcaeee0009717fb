#pragma once

#include <string>
#include <vector>

#include "throng/v1/manifest.pb.h"

namespace throng::model {

// Rules, in rules.glsl, can change the state but not see look parameters. Drawing, in draw.glsl,
// is the other way round.
enum class Stage { kRules, kDraw };

// The GLSL that declares a model's constants, parameters and state.
std::string GeneratePrelude(const v1::Manifest& manifest, Stage stage);

// The fields that have a buffer: `id`, the model's own, and `row` if storage gets reordered. An
// agent's row is its place in id order.
std::vector<v1::Field> StoredFields(const v1::Manifest& manifest);

std::string GlslType(v1::DataType type);

}  // namespace throng::model
