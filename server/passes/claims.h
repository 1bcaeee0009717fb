#pragma once

#include "server/passes/support.h"

namespace throng::engine {

// Drops the results of all claims, which last no longer than a step.
void ForgetClaims(const model::Definition& definition, const PassContext& context);

// For making claims and reading their results. See shaders/engine/claims.comp.
void AddClaims(const Demand& demand, SupportList& list);

}  // namespace throng::engine
