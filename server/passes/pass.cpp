#include "server/passes/pass.h"

#include <algorithm>
#include <utility>

#include "server/compiler/claim_glsl.h"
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

// What is wrong with the pass's function using this resource. Empty if nothing is.
std::string Overreach(const PassSource& source, std::string_view resource) {
  const model::Definition& definition = source.compiler.definition();
  const v1::Pass& pass = source.declared;
  const std::string_view stem = model::StemOf(resource);
  for (const model::PrimitiveSyntax& primitive : definition.primitives) {
    const auto* known = FindNamed(primitive.resources, stem);
    if (known && !(known->prepared ? known->prepared(definition.manifest, pass)
                                   : pass.primitive() == primitive.name)) {
      return known->advice;
    }
  }
  if ((stem == "fates" || stem == "immortal") &&
      !(source.phase == Phase::kStep && source.over_agents())) {
    return "calls die() or spawn(), which only a step pass over agents can";
  }
  if (stem == "stats" && source.phase != Phase::kStep) {
    return "reads stats, which only a step pass can";
  }
  if (stem == "immortal") return fmt::format("calls die(), so {} need a 'capacity'", pass.over());
  if (stem == "lattice_wishes" && !(source.over_agents() && source.set().lattice)) {
    return "moves to a cell, which only a pass over agents on a lattice can";
  }
  for (const v1::Claim& claim : definition.manifest.claims()) {
    if (resource != model::ResourceOf(claim, "outsider")) continue;
    return fmt::format(
        "calls claim_{0}() or won_{0}(), which only a pass over {1} can; others can "
        "ask for {0}_winner()",
        claim.name(), claim.by());
  }
  return {};
}

// The prelude is the same for all passes, so a function can call what its own pass does not
// prepare.
void CheckReach(const PassSource& source) {
  const model::Definition& definition = source.compiler.definition();
  const auto refuse = [&](const std::string& problem) {
    const std::string& function = source.declared.function();
    throw model::PlaceOfFunction(definition, function, &source.set())
        .Blame(fmt::format("'{}' {}", function, problem));
  };
  for (const std::string& resource : source.used) {
    if (const std::string problem = Overreach(source, resource); !problem.empty()) refuse(problem);
  }
  for (const model::AgentSet& set : definition.schema.sets) {
    if (source.used.contains(set.Own("sorted_id")) &&
        !model::Searches(definition.description(), source.declared, set.name)) {
      refuse(fmt::format("looks for {0}, so its pass needs \"{0}\" in 'among'", set.name));
    }
  }
}

}  // namespace

void AddResourcesOf(const gpu::Kernel& kernel, ResourceNames& names) {
  for (const gpu::Binding& binding : kernel.bindings()) names.insert(binding.name);
}

gpu::Kernel PassSource::Compile(const std::string& file, Macros macros) const {
  macros["FUNCTION"] = model::Marked(declared.function());
  if (const auto* over = FindNamed(compiler.schema().grids, declared.over())) {
    macros["GRID"] = over->resource;
    macros["TYPE"] = model::GlslType(over->type);
    macros["FORMAT"] = over->type == v1::DATA_TYPE_FLOAT ? "r32f" : "rgba32f";
  }
  model::KernelSource source = EngineSource(file, std::move(macros));
  source.name = declared.function();
  if (phase == Phase::kDraw || phase == Phase::kBake) source.kind = model::ShaderKind::kDraw;
  if (over_agents()) source.set = &set();
  gpu::Kernel kernel = compiler.Compile(source);
  AddResourcesOf(kernel, used);
  CheckReach(*this);
  return kernel;
}

gpu::Kernel CompileEngineKernel(const model::Compiler& compiler, const std::string& file,
                                Macros macros, const model::AgentSet* set) {
  model::KernelSource source = EngineSource(file, std::move(macros));
  source.set = set;
  return compiler.Compile(source);
}

}  // namespace throng::engine
