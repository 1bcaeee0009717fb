#include "server/compiler/kind_hints.h"

#include <algorithm>

#include "server/base/name_lookup.h"
#include "server/compiler/glsl_declarations.h"

namespace throng::model {
namespace {

bool IsDeclared(const Definition& definition, const std::string& prelude, std::string_view word) {
  const auto declares = [&](const std::string& text) {
    return FindNamed(DeclarationsIn(text, definition.description().dimensions()), word) != nullptr;
  };
  return declares(prelude) || std::ranges::any_of(definition.files, [&](const auto& file) {
           return file.first.ends_with(".glsl") && declares(file.second);
         });
}

std::string NeedsOfKind(const AgentSet& set, std::string_view word) {
  const auto is = [&](std::string_view before, std::string_view after) {
    return word == fmt::format("{}{}{}", before, set.singular, after);
  };
  if (is("for_each_", "_within") || is("for_each_nearest_", "")) {
    return fmt::format(
        R"({} works in rules.glsl, in a pass with primitive = "{}" and among = "{}")", word,
        word.ends_with("_within") ? "neighbours" : "nearest", set.name);
  }
  if (is("for_each_", "_around") || is("find_", "_at")) {
    return fmt::format("{} needs lattice = true for {} in model.toml", word, set.name);
  }
  return {};
}

std::string Lack(const Definition& definition, std::string_view word) {
  const std::vector<AgentSet>& sets = definition.schema.sets;
  std::vector<std::string> types;
  for (const AgentSet& set : sets) {
    if (std::string needs = NeedsOfKind(set, word); !needs.empty()) return needs;
    types.push_back(set.type());
  }
  if (word.starts_with("move_to_") && word.ends_with("cell") &&
      std::ranges::none_of(sets, &AgentSet::lattice)) {
    return fmt::format("{}() needs lattice = true in model.toml", word);
  }
  if (word.starts_with("claim_") || word.starts_with("won_")) {
    const std::string_view claim = word.substr(word.find('_') + 1);
    if (FindNamed(definition.manifest.claims(), claim)) return "claims work only in rules.glsl";
    return fmt::format("{}() needs the claim '{}' under [claims] in model.toml", word, claim);
  }
  if (FindNamed(sets, kAgents)) return {};
  if (sets.size() > 1 && (word == "for_each_neighbour" || word == "for_each_nearest")) {
    return fmt::format(
        "name the kind to look for, as in for_each_{0}_within or for_each_nearest_{0}",
        sets.front().singular);
  }
  const std::string similar = NearestName(word, types);
  if (word != "Agent" && (similar.empty() || word[0] != similar[0])) return {};
  return fmt::format("there is no type {}; the kinds have the types {}, each after its 'singular'",
                     word, Listed(types));
}

}  // namespace

std::string NeedsOfKinds(const Definition& definition, const std::string& prelude,
                         std::string_view word) {
  const std::string lack = Lack(definition, word);
  return lack.empty() || IsDeclared(definition, prelude, word) ? "" : lack;
}

}  // namespace throng::model
