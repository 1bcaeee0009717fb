#pragma once

#include <string>
#include <vector>

#include "server/manifest/definition.h"

namespace throng::model {

// The buffer that rules read as `stats`. It has a float for each of StatKeysOf, in that order.
inline constexpr const char* kStatsResource = "stats";

// Those that the code of this kind may read.
std::vector<const v1::Stat*> StatsReadBy(const Definition& definition, ShaderKind kind);
// Declares `stats`, if the code has any use for it.
std::string StatsGlsl(const Definition& definition, ShaderKind kind);

}  // namespace throng::model
