#pragma once

#include "server/manifest/definition.h"

namespace throng::model {

// Throws Error, with the line, for what the compiler would accept but a model must not do, or
// surely does not mean to.
void CheckGlsl(const Definition& definition);

}  // namespace throng::model
