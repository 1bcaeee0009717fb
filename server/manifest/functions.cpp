#include "server/manifest/functions.h"

#include <algorithm>
#include <iterator>

#include "server/base/name_lookup.h"
#include "server/manifest/state_schema.h"
#include "server/manifest/stats.h"

namespace throng::model {
namespace {

// With the types of what the pass is over.
std::string WithTypes(const std::string& text, const v1::Model& model, const v1::Pass& pass) {
  const v1::Grid* grid = FindNamed(model.grids(), pass.over());
  return fmt::format(fmt::runtime(text), fmt::arg("texel", grid ? GlslType(grid->type()) : "vec3"),
                     fmt::arg("place", grid && grid->size_size() == 3 ? "ivec3" : "ivec2"),
                     fmt::arg("agent", TypeNameOf(KindOf(model, pass).singular())));
}

Signature SignatureOf(const v1::Manifest& manifest, const Primitives& primitives,
                      const v1::Pass& pass) {
  if (const v1::LinkSet* links = FindNamed(manifest.model().links(), pass.over())) {
    return {"void",
            (pass.primitive().empty() ? "inout " : "") + TypeNameOf(links->singular()) + " link"};
  }
  if (const PrimitiveSyntax* primitive = FindNamed(primitives, pass.primitive()))
    return primitive->function;
  if (FindNamed(manifest.model().kinds(), pass.over())) return {"void", "inout {agent} agent"};
  if (pass.over() == "once") return {"void", ""};
  if (pass.over() == "pixels") {
    return {"vec3", pass.within().empty() ? "vec2 pixel" : "vec2 pixel, uint item"};
  }
  return {"void",
          FindNamed(manifest.model().tables(), pass.over()) ? "uint index" : "{place} texel"};
}

}  // namespace

std::vector<Function> FunctionsOf(const v1::Manifest& manifest, const Primitives& primitives) {
  std::vector<Function> functions;
  for (const auto* passes : {&manifest.start(), &manifest.step(), &manifest.draw()}) {
    const ShaderKind kind = passes == &manifest.draw() ? ShaderKind::kDraw : ShaderKind::kRules;
    for (const v1::Pass* member : PassesIn(*passes)) {
      const v1::Pass& pass = *member;
      const auto spelt = [&](const std::string& text) {
        return WithTypes(text, manifest.model(), pass);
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
  for (const v1::Stat& stat : manifest.model().stats()) {
    std::ranges::move(FunctionsOf(manifest.model(), stat), std::back_inserter(functions));
  }
  for (const v1::Target& target : manifest.model().targets()) {
    const v1::AgentKind* kind = FindNamed(manifest.model().kinds(), target.count());
    const std::string parameters = kind ? TypeNameOf(kind->singular()) + " agent"
                                   : target.count().empty() ? ""
                                                            : "uint index";
    functions.push_back(
        {"Target", "target_" + target.name(), parameters, ShaderKind::kDraw, target.name()});
  }
  return functions;
}

}  // namespace throng::model
