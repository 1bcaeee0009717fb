#pragma once

#include <string>

#include "server/manifest/definition.h"
#include "server/manifest/parameters.h"

// The sets of links in a manifest.
namespace throng::model {

// The standard graphs.
enum class Generator { kNone, kRandom, kRing, kSmallWorld, kGrid, kScaleFree, kComplete };

Generator GeneratorOf(const v1::LinkSet& links, const Parameters& parameters);

// The names of the stats that count a set's links, and those for which there was no room.
inline std::string CountStatOf(const std::string& singular) { return singular + "_count"; }
inline std::string RefusalStatOf(const std::string& plural) { return "refused_" + plural; }

// Gives each set a singular, and an `over` to each pass whose function takes a link. It
// goes before AddDefaults, which would take those to be over agents.
void AddLinkDomains(Definition& definition);

// After AddDefaults: adds each set's kinds, parameter and stats, and its passes to those lists that
// the manifest as it was `written` left out.
void AddLinkDefaults(Definition& definition, const v1::Manifest& written);

// Each throws Error unless the engine can hold the set, or give a link that field.
void CheckLinks(const v1::Model& model, const v1::LinkSet& links);
void CheckLinkField(const v1::Field& field);

}  // namespace throng::model
