#include "server/manifest/functions.h"

#include "server/base/names.h"
#include "server/manifest/definition.h"

namespace throng::model {
namespace {

std::string TexelType(const v1::Manifest& manifest, const std::string& over) {
  const v1::Grid* grid = FindNamed(manifest.model().grids(), over);
  return grid ? GlslType(grid->type()) : "vec3";
}

// The result and the parameters.
std::pair<std::string, std::string> ShapeOf(const v1::Manifest& manifest, const v1::Pass& pass) {
  const std::string texel = TexelType(manifest, pass.over());
  switch (pass.primitive()) {
    case v1::Pass::PRIMITIVE_BLUR:
      return {texel, fmt::format("ivec2 texel, {0} value, {0} mean", texel)};
    case v1::Pass::PRIMITIVE_BLOOM:
      return {"vec3", texel + " value"};
    case v1::Pass::PRIMITIVE_SPLAT:
      return {"void", "Agent agent"};
    case v1::Pass::PRIMITIVE_POISSON:
      return {"float", "ivec2 cell"};
    case v1::Pass::PRIMITIVE_COMPONENTS:
      return {"uint", "ivec2 texel, uint layer"};
    default:
      break;
  }
  if (pass.over() == "agents") return {"void", "inout Agent agent"};
  if (pass.over() == "once") return {"void", ""};
  if (pass.over() == "pixels") {
    return {"vec3", pass.within().empty() ? "vec2 pixel" : "vec2 pixel, uint item"};
  }
  return {"void", FindNamed(manifest.tables(), pass.over()) ? "uint index" : "ivec2 texel"};
}

Function OfStat(const v1::Manifest& manifest, const v1::Stat& stat) {
  std::vector<std::string> parameters;
  if (stat.over() == "agents") {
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

std::vector<Function> FunctionsOf(const v1::Manifest& manifest) {
  std::vector<Function> functions;
  for (const auto* passes : {&manifest.start(), &manifest.step(), &manifest.draw()}) {
    const ShaderKind kind = passes == &manifest.draw() ? ShaderKind::kDraw : ShaderKind::kRules;
    for (const v1::Pass& pass : *passes) {
      const auto [result, parameters] = ShapeOf(manifest, pass);
      functions.push_back({result, pass.function(), parameters, kind});
      functions.push_back({"float", pass.inflow(), "ivec2 tile", kind});
      functions.push_back({"bool", pass.joined(), "ivec2 a, ivec2 b, uint layer", kind});
      functions.push_back({"Region", pass.within(), "", kind});
      functions.push_back({"vec4", pass.trace(), "Agent agent, vec2 pixel, out float depth", kind});
    }
  }
  std::erase_if(functions, [](const Function& function) { return function.name.empty(); });
  for (const v1::Pass& pass : manifest.bake()) {
    functions.push_back({"vec4", pass.function(), "ivec2 texel", ShaderKind::kDraw});
  }
  for (const v1::Stat& stat : manifest.model().stats()) functions.push_back(OfStat(manifest, stat));
  for (const v1::Target& target : manifest.model().targets()) {
    const char* parameters = target.count() == "agents" ? "Agent agent"
                             : target.count().empty()   ? ""
                                                        : "uint index";
    functions.push_back(
        {"Target", "target_" + target.name(), parameters, ShaderKind::kDraw, target.name()});
  }
  return functions;
}

}  // namespace throng::model
