#pragma once

#include <memory>

#include "server/passes/pass.h"

// Passes without a primitive: they call their function once for each of what they are over.
namespace throng::engine {

std::unique_ptr<Pass> MakePlainPass(const PassSource& source);
std::unique_ptr<Pass> MakeBakePass(const PassSource& source);

}  // namespace throng::engine
