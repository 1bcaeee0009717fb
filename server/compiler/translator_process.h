#pragma once

#include <optional>

#include "server/base/workers.h"
#include "server/compiler/glsl_to_spirv.h"

// From GLSL to SPIR-V in a child process, so that a shader which makes the compiler loop, crash or
// run out of memory harms nothing else. The child is this same program.
namespace throng::model {

// Blocks. Returns nothing if the deadline passes first. Any thread may call it.
std::optional<Translated> TranslateInChild(const Translation& translation,
                                           Clock::time_point deadline);

// Call it first in main(). If this process is such a child, it does that work and never returns.
void WorkIfTranslator(int argc, char** argv);

}  // namespace throng::model
