#pragma once

#include <string>
#include <vector>

#include "server/manifest/function.h"
#include "server/manifest/primitive_syntax.h"

namespace throng::model {

// All that the engine calls in the model.
std::vector<Function> FunctionsOf(const v1::Manifest& manifest, const Primitives& primitives);

}  // namespace throng::model
