#pragma once

#include <map>
#include <string>

#include "server/compiler/glsl_declarations.h"
#include "server/compiler/glsl_to_spirv.h"
#include "server/manifest/definition.h"

// GLSL has one name space, which a model shares with the library and the engine's kernels. Where
// both declare a name, the model's is given another spelling, so that each side keeps its own.
// Generated text has kOwnMark in each name that is the model's.
namespace throng::model {

using Names = std::map<std::string, Declaration::Kind, std::less<>>;

// Those of the model's names that the rest of this kernel declares too. A function of the model's
// can stand beside one of the library's that has other parameters, and its variable named `floor`
// leaves floor() to everybody.
Names ClashingNames(const Definition& definition, ShaderKind kind, const Translation& marked);

// The model's functions that take the place of the library's whatever their parameters. The library
// gained these after a release, and as overloads they could take calls from a model's own.
Names ReplacingNames(const Definition& definition, ShaderKind kind);

// Without the marks, and with these names of the model's respelt. Every line keeps its number.
Translation Respelt(Translation marked, const Names& names);
// The compiler's messages, with names as their author wrote them.
std::string AsWritten(std::string messages);

// GLSL that keeps the model's macros out of the engine's code that follows it.
std::string UndefineMacros(const Definition& definition, ShaderKind kind);

}  // namespace throng::model
