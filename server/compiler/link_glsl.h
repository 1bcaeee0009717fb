#pragma once

#include <string>

#include "server/manifest/definition.h"

// The GLSL that a model gets for each set of links.
namespace throng::model {

// The resources that take the next values of one of a set's arrays, and those that rules ask for.
inline std::string NextOf(const StateArray& array) { return "next_" + array.resource; }
inline std::string AskedOf(const StateArray& array) { return "asked_" + array.resource; }

// The variable that says how many there are.
std::string CountGlsl(const LinkSet& set);

// For all sets: their types and arrays, and the functions that visit, add and remove links.
std::string LinksGlsl(const Definition& definition, ShaderKind kind);

// What draws links. It goes after the library of shapes.
std::string LinkDrawingGlsl(const Definition& definition);

}  // namespace throng::model
