#pragma once

#include <string>

#include "server/manifest/definition.h"
#include "server/manifest/glsl_template.h"

// The GLSL that a model gets for each kind of agent.
namespace throng::model {

// Those of BlanksFor, and what the templates need to know of the kind's fields.
Blanks FieldBlanksFor(const AgentSet& set);

// For all kinds: their types and arrays, and the functions that find, add and remove agents.
std::string KindsGlsl(const StateSchema& schema, ShaderKind kind);

// Lets the engine's code that follows it speak of this kind as if it were the only one.
std::string OwnKindGlsl(const AgentSet& set);

// The variable that says how many are alive.
std::string CountGlsl(const AgentSet& set);

}  // namespace throng::model
