#pragma once

#include "server/manifest/definition.h"

namespace throng::model {

// The rules see other agents and links as copies. Throws Error, with the line, if one assigns to
// such a copy and never reads it again, for its author must have meant to change the original.
void RefuseLostWrites(const Definition& definition);

}  // namespace throng::model
