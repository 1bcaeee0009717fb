#pragma once

#include <cstdint>

#include "server/inputs/link_list.h"
#include "server/manifest/parameters.h"

namespace throng::engine {

// The standard graph that a set starts with, which is the same on any machine. It has as many
// links as the parameter of its name says, or else all that are possible. Throws Error.
LinkList GenerateLinks(const v1::LinkSet& declared, const model::Parameters& parameters,
                       const AgentIds& sources, const AgentIds& targets, std::uint64_t key);

}  // namespace throng::engine
