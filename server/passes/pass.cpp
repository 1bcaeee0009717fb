#include "server/passes/pass.h"

#include <algorithm>
#include <utility>

#include "server/base/names.h"
#include "server/compiler/diagnosis.h"
#include "server/passes/population.h"

namespace throng::engine {
namespace {

class AgentPass : public Pass {
 public:
  explicit AgentPass(const PassSource& source)
      : name_(source.declared.function()), kernel_(source.Compile("agents.comp")) {}

  void Record(const PassContext& context) const override {
    context.commands.Label(name_);
    context.DispatchOverAgents(kernel_, {context.first_new_slot.value_or(0)});
  }

  bool breeds() const override { return kernel_.Uses("fates"); }

 private:
  std::string name_;
  gpu::Kernel kernel_;
};

class PixelPass : public Pass {
 public:
  explicit PixelPass(const PassSource& source)
      : name_(source.declared.function()), kernel_(source.Compile("pixels.comp")) {}

  void Record(const PassContext& context) const override {
    const auto [width, height] = context.sizes.picture_size;
    context.commands.Label(name_);
    context.Dispatch(kernel_, kernel_.Cover(width, height));
  }

 private:
  std::string name_;
  gpu::Kernel kernel_;
};

// Over the entries of a table, or just once.
class EntryPass : public Pass {
 public:
  explicit EntryPass(const PassSource& source)
      : name_(source.declared.function()),
        table_(FindNamed(source.compiler.definition().manifest.tables(), source.declared.over())),
        kernel_(table_ ? source.Compile("entries.comp", {{"TABLE", table_->name()}})
                       : source.Compile("entries.comp")) {}

  void Record(const PassContext& context) const override {
    const std::uint64_t entries = table_ ? context.state.buffer("table_" + table_->name()).size() /
                                               4 / model::StoredComponentCount(table_->type())
                                         : 1;
    context.commands.Label(name_);
    context.Dispatch(kernel_, kernel_.Cover(entries));
  }

 private:
  std::string name_;
  const v1::Table* table_;
  gpu::Kernel kernel_;
};

model::KernelSource EngineSource(const std::string& file,
                                 std::map<std::string, std::string> macros) {
  macros["AGENT_GROUP_SIZE"] = std::to_string(kAgentGroupSize);
  return {.file = "engine/" + file, .name = file, .macros = std::move(macros)};
}

std::unique_ptr<Pass> MakeBarePass(const PassSource& source) {
  switch (source.declared.primitive()) {
    case v1::Pass::PRIMITIVE_BLUR:
      return MakeBlur(source);
    case v1::Pass::PRIMITIVE_BLOOM:
      return MakeBloom(source);
    case v1::Pass::PRIMITIVE_SORT:
      return MakeSort(source);
    case v1::Pass::PRIMITIVE_NEIGHBOURS:
      return MakeNeighbours(source);
    case v1::Pass::PRIMITIVE_SPLAT:
      return MakeSplat(source);
    case v1::Pass::PRIMITIVE_POISSON:
      return MakePoisson(source);
    case v1::Pass::PRIMITIVE_COMPONENTS:
      return MakeComponents(source);
    case v1::Pass::PRIMITIVE_NEAREST:
      return MakeNearest(source);
    default:
      break;
  }
  if (FindNamed(source.compiler.definition().description().grids(), source.declared.over())) {
    return MakeTexelPass(source);
  }
  if (!source.declared.within().empty()) return MakeRegion(source);
  if (source.declared.over() == "pixels") return std::make_unique<PixelPass>(source);
  if (source.declared.over() == "agents") return std::make_unique<AgentPass>(source);
  return std::make_unique<EntryPass>(source);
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
  const auto is = [&](v1::Pass::Primitive primitive) { return pass.primitive() == primitive; };
  const bool steps = std::ranges::any_of(definition.manifest.step(),
                                         [&](const auto& one) { return &one == &pass; });
  require("cell_starts", is(v1::Pass::PRIMITIVE_NEIGHBOURS),
          "uses for_each_neighbour, so its pass needs primitive = \"neighbours\" and a radius");
  require("tree_points", is(v1::Pass::PRIMITIVE_NEAREST),
          "uses for_each_nearest, so its pass needs primitive = \"nearest\" and a count");
  require("ink", is(v1::Pass::PRIMITIVE_SPLAT),
          "draws shapes, so its pass needs primitive = \"splat\"");
  require("tile_queue", !pass.trace().empty(), "calls draw_traced(), so its pass needs a 'trace'");
  require("halo", model::Uses(definition.manifest, v1::Pass::PRIMITIVE_BLOOM),
          "calls halo_at(), which needs an earlier draw pass with primitive = \"bloom\"");
  require("fates", steps && pass.over() == "agents",
          "calls die() or spawn(), which only a step pass over agents can");
}

}  // namespace

gpu::Kernel PassSource::Compile(const std::string& file,
                                std::map<std::string, std::string> macros) const {
  macros["FUNCTION"] = declared.function();
  if (const auto* over = FindNamed(compiler.definition().description().grids(), declared.over())) {
    macros["GRID"] = "grid_" + over->name();
    macros["TYPE"] = model::GlslType(over->type());
    macros["FORMAT"] = over->type() == v1::DATA_TYPE_FLOAT ? "r32f" : "rgba32f";
  }
  model::KernelSource source = EngineSource(file, std::move(macros));
  source.name = declared.function();
  source.kind = stage;
  gpu::Kernel kernel = compiler.Compile(source);
  CheckReach(*this, kernel);
  return kernel;
}

const v1::Grid& PassSource::grid() const {
  return GetNamed(compiler.definition().description().grids(), declared.over(), "grid");
}

std::unique_ptr<Pass> MakePass(const PassSource& source) {
  std::unique_ptr<Pass> pass = MakeBarePass(source);
  if (pass->breeds()) return WithBirths(source, std::move(pass));
  return pass;
}

gpu::Kernel CompileEngineKernel(const model::Compiler& compiler, const std::string& file,
                                std::map<std::string, std::string> macros) {
  return compiler.Compile(EngineSource(file, std::move(macros)));
}

}  // namespace throng::engine
