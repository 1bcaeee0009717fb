#include "server/passes/roster.h"

namespace throng::engine {

Roster::Roster(const model::Compiler& compiler, const model::AgentSet& set)
    : set_(set), kernel_(CompileEngineKernel(compiler, "roster.comp", {}, &set)) {}

void Roster::Declare(const SizeContext& sizes, Layout& layout) const {
  const SizeContext own = sizes.For(set_);
  layout[set_.Own("roster")] =
      own.Array(v1::DATA_TYPE_UINT, (own.capacity() + std::uint64_t{1}) * set_.packed_words());
}

void Roster::Before(const PassContext& context) const {
  context.commands.Label("roster");
  context.For(set_).DispatchOverAgents(kernel_);
}

void AddRosters(const Demand& demand, SupportList& list) {
  for (const model::AgentSet& set : demand.compiler.schema().sets) {
    if (!demand.used.contains(set.Own("roster"))) continue;
    list.push_back(std::make_unique<Roster>(demand.compiler, set));
  }
}

}  // namespace throng::engine
