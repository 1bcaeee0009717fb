#pragma once

#include <string>
#include <string_view>

#include "server/manifest/definition.h"

namespace throng::model {

// What the manifest lacks for this word to be one of the names that kinds, lattices and claims
// bring. Empty if the word is declared, or is not of that sort.
std::string NeedsOfKinds(const Definition& definition, const std::string& prelude,
                         std::string_view word);

}  // namespace throng::model
