#pragma once

#include <string>

#include "server/manifest/definition.h"

namespace throng::model {

// What lets rules read the stats of the last step.
std::string StatsGlsl(const Definition& definition, ShaderKind kind);

}  // namespace throng::model
