#pragma once

#include "server/passes/support.h"

namespace throng::engine {

// For die() and spawn(). See shaders/engine/population.comp.
void AddBirths(const Demand& demand, SupportList& list);

}  // namespace throng::engine
