#pragma once

#include <memory>

#include "server/passes/pass.h"

namespace throng::engine {

// What models can choose from.
model::Primitives Primitives();

// For an entry of a manifest's start, step, draw or bake list.
std::unique_ptr<Pass> MakePass(const PassSource& source);

}  // namespace throng::engine
