#include "server/passes/pass.h"

#include <algorithm>
#include <utility>

#include "server/compiler/diagnosis.h"

namespace throng::engine {
namespace {

model::KernelSource EngineSource(const std::string& file, Macros macros) {
  // A switch that is on tells the kernels of one file apart.
  std::string name = file;
  for (const auto& [macro, value] : macros) name += value == "1" ? " " + macro : "";
  macros["AGENT_GROUP_SIZE"] = std::to_string(kAgentGroupSize);
  return {.file = "engine/" + file, .name = name, .macros = std::move(macros)};
}

// The prelude is the same for all passes, so a function can call what its own pass does not
// prepare.
void CheckReach(const PassSource& source, const gpu::Kernel& kernel) {
  const model::Definition& definition = source.compiler.definition();
  const v1::Pass& pass = source.declared;
  const auto require = [&](std::string_view resource, bool prepared, std::string_view advice) {
    if (prepared || !kernel.Uses(resource)) return;
    throw model::PlaceOfFunction(definition, pass.function())
        .Blame(fmt::format("'{}' {}", pass.function(), advice));
  };
  for (const model::PrimitiveSyntax& primitive : definition.primitives) {
    for (const auto& [name, advice, prepared] : primitive.resources) {
      require(name,
              prepared ? prepared(definition.manifest, pass) : pass.primitive() == primitive.name,
              advice);
    }
  }
  const bool steps = std::ranges::any_of(definition.manifest.step(),
                                         [&](const auto& one) { return &one == &pass; });
  require("fates", steps && FindNamed(definition.schema.sets, pass.over()),
          "calls die() or spawn(), which only a step pass over agents can");
}

}  // namespace

gpu::Kernel PassSource::Compile(const std::string& file, Macros macros) const {
  macros["FUNCTION"] = declared.function();
  if (const auto* over = FindNamed(compiler.schema().grids, declared.over())) {
    macros["GRID"] = over->resource;
    macros["TYPE"] = model::GlslType(over->type);
    macros["FORMAT"] = over->type == v1::DATA_TYPE_FLOAT ? "r32f" : "rgba32f";
  }
  model::KernelSource source = EngineSource(file, std::move(macros));
  source.name = declared.function();
  source.kind = kind;
  gpu::Kernel kernel = compiler.Compile(source);
  CheckReach(*this, kernel);
  return kernel;
}

gpu::Kernel CompileEngineKernel(const model::Compiler& compiler, const std::string& file,
                                Macros macros) {
  return compiler.Compile(EngineSource(file, std::move(macros)));
}

}  // namespace throng::engine
