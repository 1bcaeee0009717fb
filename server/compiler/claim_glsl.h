#pragma once

#include <string>

#include "server/manifest/definition.h"

namespace throng::model {

// The name of one of a claim's resources.
std::string ResourceOf(const v1::Claim& claim, std::string_view stem);
// For a claim on agents: the entries of its hash table, for each agent that may make it.
inline std::uint32_t EntriesPerAgent(const v1::Claim& claim) { return claim.pairs() ? 4 : 2; }

// The functions with which rules make the model's claims, and learn who won them.
std::string ClaimsGlsl(const Definition& definition);

}  // namespace throng::model
