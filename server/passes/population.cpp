#include "server/passes/population.h"

#include <array>

#include "server/base/error.h"
#include "server/passes/lattice.h"

namespace throng::engine {
namespace {

// As in templates/agents.glsl.
struct alignas(16) PopulationBlock {
  gpu::Groups groups{};
  std::uint32_t live = 0;
  std::uint32_t capacity = 0;
  std::array<std::uint32_t, 3> padding{};
};

}  // namespace

Population::Population(const model::Compiler& compiler, const model::AgentSet& set)
    : set_(set), number_(CompileEngineKernel(compiler, "number_agents.comp", {}, &set)) {
  if (set.reordered) order_by_id_ = CompileEngineKernel(compiler, "order_by_id.comp", {}, &set);
  if (!set.varies) return;
  begin_ = CompileStage(compiler, "population.comp", "BEGIN", set);
  resume_ = CompileStage(compiler, "population.comp", "RESUME", set);
}

void Population::Declare(const SizeContext& sizes, Layout& layout) const {
  const SizeContext own = sizes.For(set_);
  if (own.agents() > own.capacity()) {
    throw Invalid("{} = {} is more than the model's capacity of {}, which is '{}'", set_.name,
                  own.agents(), own.capacity(), set_.capacity);
  }
  if (set_.lattice) CheckLattice(own);
  layout[set_.Own("population")] = {BufferShape{sizeof(PopulationBlock)}};
}

void Population::Count(const PassContext& context) const {
  const SizeContext sizes = context.sizes.For(set_);
  const PopulationBlock block{gpu::Folded(gpu::DivideUp(sizes.agents(), kAgentGroupSize)),
                              sizes.agents(), sizes.capacity()};
  context.commands.Update(context.state.buffer(set_.Own("population")), gpu::BytesOf(block));
}

void Population::Number(const PassContext& context, std::uint32_t first_slot) const {
  context.For(set_).DispatchOverAgents(number_, {first_slot});
}

void Population::Begin(const PassContext& context) const {
  const bool ids_are_kept = context.state.layout().contains(set_.Own("roster"));
  if (set_.varies) context.Dispatch(begin_, begin_.Cover(1), {0, ids_are_kept ? 1 : 0});
}

void Population::Resume(const PassContext& context) const {
  if (set_.varies) context.Dispatch(resume_, resume_.Cover(context.sizes.For(set_).capacity()));
}

void Population::BeginStep(const PassContext& context) const {
  if (set_.varies) context.state.Clear(set_.Own("turnover"), context.commands);
}

void Population::OrderById(const PassContext& context) const {
  if (!set_.reordered) return;
  // What lies past the last live agent goes into checkpoints too.
  for (const model::StateArray& field : set_.fields) {
    if (set_.varies) context.state.Clear(field.sorted, context.commands);
  }
  const PassContext own = context.For(set_);
  own.DispatchOverAgents(order_by_id_);
  own.AdoptSortedAgents();
}

}  // namespace throng::engine
