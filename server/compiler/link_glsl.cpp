#include "server/compiler/link_glsl.h"

#include <algorithm>

#include "server/base/name_lookup.h"
#include "server/manifest/glsl_template.h"
#include "server/manifest/glsl_text.h"
#include "server/manifest/links.h"

namespace throng::model {
namespace {

std::string ArrayGlsl(const StateArray& field, std::string_view access, std::string_view name) {
  return fmt::format("ARRAY_{}({}, {});\n", GlslType(StoredType(field.type)), access, name);
}

void AddValueBlanks(const StateArray& field, Blanks& blanks) {
  const std::string type = GlslType(field.type);
  const std::string stored = GlslType(StoredType(field.type));
  const std::string length = field.items > 0 ? fmt::format("[{}]", field.items) : "";
  blanks["members"] += fmt::format("{} {}{}; ", type, field.name, length);
  blanks["parameters"] += fmt::format(", {} {}_{}", type, field.name, length);
  blanks["next_arrays"] += ArrayGlsl(field, "", NextOf(field));
  for (std::uint32_t i = 0; i < std::max(field.items, 1U); ++i) {
    const std::string item = field.items > 0 ? fmt::format("[{}]", i) : "";
    const std::string value = "link." + field.name + item;
    const std::string index = fmt::format("{}u * index + {}u", std::max(field.items, 1U), i);
    const auto store = [&](const std::string& array) {
      return fmt::format("STORE({}, {}, {}({}));\n", array, index, stored, value);
    };
    blanks["loads"] +=
        fmt::format("{} = {}(LOAD({}, {}, {}));\n", value, type, stored, field.resource, index);
    blanks["next_stores"] += store(NextOf(field));
    blanks["asked_stores"] += store(AskedOf(field));
    blanks["zeros"] += fmt::format("{} = {}(0);\n", value, type);
    blanks["assignments"] += fmt::format("{} = {}_{};\n", value, field.name, item);
  }
}

Blanks LinkBlanksFor(const StateSchema& schema, const LinkSet& set) {
  const Blanks source = BlanksFor(schema.sets[set.source]);
  const Blanks target = BlanksFor(schema.sets[set.target]);
  const auto flag = [](bool holds) { return holds ? "1" : "0"; };
  Blanks blanks = {{"link", Marked(set.singular)},
                   {"Link", Marked(set.type())},
                   {"of", set.Own("")},
                   {"Source", source.at("Agent")},
                   {"Target", target.at("Agent")},
                   {"from", source.at("of")},
                   {"to", target.at("of")},
                   {"one_kind", flag(set.one_kind())},
                   {"directed", flag(set.directed)},
                   {"varies", flag(set.varies)},
                   {"has_values", flag(!set.values().empty())}};
  for (const char* empty : {"members", "parameters", "next_arrays", "loads", "next_stores",
                            "asked_stores", "zeros", "assignments"}) {
    blanks[empty] = "";
  }
  for (const StateArray& field : set.fields) {
    blanks["arrays"] += ArrayGlsl(field, "STATE", field.resource);
    blanks["asked_arrays"] += ArrayGlsl(field, "", AskedOf(field));
  }
  for (const StateArray& field : set.values()) AddValueBlanks(field, blanks);
  return blanks;
}

std::string LinkStatGlsl(const Definition& definition, const std::string& stat,
                         const std::string& counter) {
  if (FindFunction(definition.files, "stat_" + stat)) return {};
  return fmt::format("float @stat_{}() {{ return float({}); }}\n", stat, counter);
}

}  // namespace

std::string CountGlsl(const LinkSet& set) { return Marked(CountStatOf(set.singular)); }

std::string LinksGlsl(const Definition& definition, ShaderKind kind) {
  std::string glsl;
  for (const LinkSet& set : definition.schema.links) {
    const Blanks blanks = LinkBlanksFor(definition.schema, set);
    glsl += Filled("links.glsl", blanks);
    if (kind == ShaderKind::kDraw) continue;
    glsl += Filled("link_rules.glsl", blanks);
    glsl += LinkStatGlsl(definition, CountStatOf(set.singular), CountGlsl(set));
    if (!set.varies) continue;
    glsl += LinkStatGlsl(definition, RefusalStatOf(set.name), set.Own("refused_links_"));
  }
  return glsl;
}

std::string LinkDrawingGlsl(const Definition& definition) {
  if (!Uses(definition.manifest, "splat")) return {};
  std::string glsl = "#include \"lib/link_shapes.glsl\"\n";
  for (const LinkSet& set : definition.schema.links) {
    const std::string function = "default_paint_" + set.singular;
    if (!FindNamed(definition.functions, function) || FindFunction(definition.files, function)) {
      continue;
    }
    glsl += Filled("default_link_paint.glsl", LinkBlanksFor(definition.schema, set));
  }
  return glsl;
}

}  // namespace throng::model
