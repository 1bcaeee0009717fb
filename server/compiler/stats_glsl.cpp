#include "server/compiler/stats_glsl.h"

namespace throng::model {

std::string StatsGlsl(const Definition&, ShaderKind) { return {}; }

}  // namespace throng::model
