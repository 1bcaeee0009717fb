#pragma once

#include <string>

#include "server/base/error.h"
#include "server/compiler/glsl_to_spirv.h"
#include "server/manifest/definition.h"
#include "server/manifest/source_line.h"

namespace throng::model {

// The first of a translation's errors, put at a line of the model's own and in its author's terms.
Error Diagnose(const Definition& definition, const Translation& translation,
               const std::string& errors);

// Where the model defines a function, for these agents if it does so for several kinds, or else
// where model.toml asks for it.
SourceLine PlaceOfFunction(const Definition& definition, const std::string& name,
                           const AgentSet* set = nullptr);

}  // namespace throng::model
