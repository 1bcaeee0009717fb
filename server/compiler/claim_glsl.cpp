#include "server/compiler/claim_glsl.h"

#include "server/base/name_lookup.h"
#include "server/manifest/glsl_template.h"
#include "server/manifest/glsl_text.h"

namespace throng::model {
namespace {

// How the thing that is claimed becomes a number: $Target is its type, $key the number of `target`,
// $exists whether there is such a thing, and $thing the way back from `key`.
Blanks TargetBlanks(const StateSchema& schema, const std::string& on) {
  const auto numbered = [](const std::string& key, const std::string& exists) {
    return Blanks{{"Target", "uint"}, {"exists", exists}, {"key", key}, {"thing", "key"}};
  };
  if (const AgentSet* set = FindNamed(schema.sets, on)) {
    return numbered("target", set->Own("row_of_id_") + "(target) != NO_ID");
  }
  if (FindNamed(schema.tables, on)) {
    return numbered(fmt::format("target < uint({}.length()) ? target : NO_ID", Marked(on)),
                    "key != NO_ID");
  }
  const StateArray* grid = FindNamed(schema.grids, on);
  const std::string size = grid ? Marked(on + "_size()") : "lattice_size()";
  return {
      {"Target", !grid        ? "Cell_"
                 : grid->deep ? "ivec3"
                              : "ivec2"},
      {"exists", "key != NO_ID"},
      {"key", grid ? fmt::format("place_number_(target, {})", size) : "number_of_cell_(target)"},
      {"thing", fmt::format("numbered_place_(key, {})", size)}};
}

}  // namespace

std::string ResourceOf(const v1::Claim& claim, std::string_view stem) {
  return fmt::format("{}_OF_{}", stem, claim.name());
}

std::string ClaimsGlsl(const Definition& definition) {
  std::string glsl;
  for (const v1::Claim& claim : definition.manifest.claims()) {
    const AgentSet& claimants = definition.schema.set(claim.by());
    Blanks blanks = TargetBlanks(definition.schema, claim.on());
    blanks["claim"] = Marked(claim.name());
    blanks["of"] = ResourceOf(claim, "");
    blanks["by"] = std::to_string(claimants.number);
    blanks["hashed"] = FindNamed(definition.schema.sets, claim.on()) ? "1" : "0";
    blanks["pairs"] = claim.pairs() ? "1" : "0";
    blanks["entries"] = fmt::format("{}u * {}", EntriesPerAgent(claim), claimants.Own("capacity_"));
    glsl += "#include \"lib/claims.glsl\"\n" + Filled("claim.glsl", blanks);
  }
  return glsl;
}

}  // namespace throng::model
