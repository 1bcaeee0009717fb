#include "server/manifest/functions.h"

#include "server/base/name_lookup.h"
#include "server/manifest/state_schema.h"

namespace throng::model {
namespace {

std::string TexelType(const v1::Manifest& manifest, const std::string& over) {
  const v1::Grid* grid = FindNamed(manifest.model().grids(), over);
  return grid ? GlslType(grid->type()) : "vec3";
}

Signature SignatureOf(const v1::Manifest& manifest, const Primitives& primitives,
                      const v1::Pass& pass) {
  if (const PrimitiveSyntax* primitive = FindNamed(primitives, pass.primitive()))
    return primitive->function;
  if (pass.over() == kAgents) return {"void", "inout Agent agent"};
  if (pass.over() == "once") return {"void", ""};
  if (pass.over() == "pixels") {
    return {"vec3", pass.within().empty() ? "vec2 pixel" : "vec2 pixel, uint item"};
  }
  return {"void", FindNamed(manifest.model().tables(), pass.over()) ? "uint index" : "ivec2 texel"};
}

Function OfStat(const v1::Manifest& manifest, const v1::Stat& stat) {
  std::vector<std::string> parameters;
  if (stat.over() == kAgents) {
    parameters.emplace_back("Agent agent");
  } else if (stat.over() != "once") {
    parameters.push_back(TexelType(manifest, stat.over()) + " value");
  }
  if (stat.per()) parameters.emplace_back("uint species");
  const bool vector = stat.reduce() == v1::Stat::REDUCE_LENGTH_OF_MEAN;
  return {vector ? fmt::format("vec{}", manifest.model().dimensions()) : "float",
          "stat_" + stat.name(), Listed(parameters), ShaderKind::kRules, stat.name()};
}

}  // namespace

std::vector<Function> FunctionsOf(const v1::Manifest& manifest, const Primitives& primitives) {
  std::vector<Function> functions;
  for (const auto* passes : {&manifest.start(), &manifest.step(), &manifest.draw()}) {
    const ShaderKind kind = passes == &manifest.draw() ? ShaderKind::kDraw : ShaderKind::kRules;
    for (const v1::Pass& pass : *passes) {
      const auto spelt = [&](const std::string& text) {
        return fmt::format(fmt::runtime(text), fmt::arg("texel", TexelType(manifest, pass.over())));
      };
      const auto add = [&](const std::string& name, const Signature& form) {
        if (name.empty() || form.result.empty()) return;
        functions.push_back({spelt(form.result), name, spelt(form.parameters), kind});
      };
      add(pass.function(), SignatureOf(manifest, primitives, pass));
      add(pass.within(), {"Region", ""});
      if (const PrimitiveSyntax* primitive = FindNamed(primitives, pass.primitive())) {
        for (const auto& key : primitive->keys) add(ValueOf(pass, key.name), key.function);
      }
    }
  }
  for (const v1::Pass& pass : manifest.bake()) {
    functions.push_back({"vec4", pass.function(), "ivec2 texel", ShaderKind::kDraw});
  }
  for (const v1::Stat& stat : manifest.model().stats()) functions.push_back(OfStat(manifest, stat));
  for (const v1::Target& target : manifest.model().targets()) {
    const char* parameters = target.count() == kAgents ? "Agent agent"
                             : target.count().empty()  ? ""
                                                       : "uint index";
    functions.push_back(
        {"Target", "target_" + target.name(), parameters, ShaderKind::kDraw, target.name()});
  }
  return functions;
}

}  // namespace throng::model
