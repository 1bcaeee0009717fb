#pragma once

#include <map>
#include <string>

#include "server/manifest/state_schema.h"

// The files of shaders/templates/, which a model gets once for each kind, claim or the like.
namespace throng::model {

// What takes the place of each "$NAME".
using Blanks = std::map<std::string, std::string>;

// A name may run on into other text, as in "$agent_count": the longest that fits is meant.
std::string Filled(const std::string& file, const Blanks& blanks);

// For wolves: $agent is wolf, $Agent is Wolf, $number counts the kinds from 0, and $of is
// _OF_wolves, which sets the library's names for one kind apart from those for another.
Blanks BlanksFor(const AgentSet& set);

}  // namespace throng::model
