#include "server/compiler/link_hints.h"

#include <algorithm>
#include <vector>

#include "server/base/name_lookup.h"

namespace throng::model {
namespace {

std::vector<std::string> LoopsOver(const LinkSet& set) {
  const std::string loop = "for_each_" + set.singular;
  return {loop, loop + "_from", loop + "_to"};
}

}  // namespace

std::string NeedsOfLinks(const Definition& definition, ShaderKind kind, std::string_view word) {
  if (FindFunction(definition.files, word)) return {};
  const std::vector<LinkSet>& sets = definition.schema.links;
  std::vector<std::string> loops;
  for (const LinkSet& set : sets) {
    const bool adds = word == "add_" + set.singular;
    if (kind == ShaderKind::kDraw && (adds || word == "remove_" + set.singular)) {
      return fmt::format("{}() works only in rules.glsl", word);
    }
    if (adds && !set.varies) {
      return fmt::format("{}() needs a 'capacity' for {} in model.toml", word, set.name);
    }
    // The loops call these.
    if (word.starts_with("walk_") && word.ends_with(set.Own(""))) {
      return fmt::format("a loop over {} takes an agent at one of their ends, and not its id",
                         set.name);
    }
    const std::vector<std::string> own = LoopsOver(set);
    if (std::ranges::count(own, word) > 0) {
      if (set.directed || word == own.front()) return {};
      return fmt::format("{} needs directed = true for {} in model.toml", word, set.name);
    }
    loops.push_back(own.front());
  }
  const auto is_plural = [&](const LinkSet& set) { return word == "for_each_" + set.name; };
  if (word != "for_each_link" && std::ranges::none_of(sets, is_plural)) return {};
  if (sets.empty()) return "a loop over links needs a set of them under [links] in model.toml";
  return fmt::format("there is no {}; links have {}", word, Listed(loops));
}

const LinkSet* LinksOfVariable(const Definition& definition, std::span<const Token> tokens,
                               std::string_view variable, int line) {
  const LinkSet* found = nullptr;
  for (std::size_t i = 2; i < tokens.size() && tokens[i].line <= line; ++i) {
    if (tokens[i].text != variable) continue;
    for (const LinkSet& set : definition.schema.links) {
      if (tokens[i - 1].text == set.type() ||
          std::ranges::count(LoopsOver(set), tokens[i - 2].text) > 0) {
        found = &set;
      }
    }
  }
  return found;
}

}  // namespace throng::model
