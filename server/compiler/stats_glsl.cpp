#include "server/compiler/stats_glsl.h"

#include <set>

#include "server/base/name_lookup.h"
#include "server/compiler/glsl_declarations.h"
#include "server/manifest/glsl_text.h"

namespace throng::model {

std::vector<const v1::Stat*> StatsReadBy(const Definition& definition, ShaderKind kind) {
  const auto& declared = definition.description().stats();
  std::set<const v1::Stat*> named;
  // As when a macro stands for `stats` or for the name after it.
  bool unclear = false;
  for (const std::string& path : IncludedFrom(FileOf(kind), definition.files)) {
    const std::vector<Token> tokens = Tokens(definition.files.at(path));
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      // The word is also common in the paths of includes.
      if (tokens[i].text != kStatsResource || (i > 0 && tokens[i - 1].text == "\"")) continue;
      const bool member = i + 2 < tokens.size() && tokens[i + 1].text == ".";
      const v1::Stat* stat = member ? FindNamed(declared, tokens[i + 2].text) : nullptr;
      named.insert(stat);
      unclear |= stat == nullptr;
    }
  }
  std::vector<const v1::Stat*> read;
  for (const v1::Stat& stat : declared) {
    if (unclear || named.contains(&stat)) read.push_back(&stat);
  }
  return read;
}

std::string StatsGlsl(const Definition& definition, ShaderKind kind) {
  if (StatsReadBy(definition, kind).empty()) return {};
  std::string types;
  std::string members;
  for (const v1::Stat& stat : definition.description().stats()) {
    std::string type = "float";
    if (stat.reduce() == v1::Stat::REDUCE_HISTOGRAM) {
      type = fmt::format("Histogram_{}_", stat.name());
      types += fmt::format("struct {} {{ float below, bins[{}], above; }};\n", type, stat.bins());
    }
    const bool reserved = IsReserved(stat.name()) || stat.name().starts_with("gl_");
    members += fmt::format("  {} {}{}{};\n", type, reserved ? "_" : "", stat.name(),
                           stat.per() ? "[SPECIES]" : "");
  }
  return fmt::format("{}layout(std430) readonly buffer stats_block_ {{\n{}}} {};\n", types, members,
                     kStatsResource);
}

}  // namespace throng::model
