#pragma once

#include <span>
#include <string>
#include <string_view>

#include "server/manifest/definition.h"
#include "server/manifest/glsl_text.h"

// Advice on mistakes in the use of links.
namespace throng::model {

// What the model lacks for this word to be one of the names that links bring, or else nothing.
std::string NeedsOfLinks(const Definition& definition, ShaderKind kind, std::string_view word);

// The set whose link a variable is, by its last declaration up to this line. Null if it is no link.
const LinkSet* LinksOfVariable(const Definition& definition, std::span<const Token> tokens,
                               std::string_view variable, int line);

}  // namespace throng::model
