#include "server/passes/births.h"

#include <algorithm>

#include "server/passes/prefix_sum.h"

namespace throng::engine {
namespace {

// For one kind that is born or dies. The contexts are for the kind that the pass is over.
class Births : public Support {
 public:
  Births(const Demand& demand, const model::AgentSet& set)
      : set_(set),
        spawned_(demand.used.contains(set.Own("nursery"))),
        prefix_sum_(demand.compiler, PrefixSum::Of::kBits),
        settle_(CompileStage(demand.compiler, "population.comp", "SETTLE", set)),
        count_(CompileStage(demand.compiler, "population.comp", "COUNT", set)) {}

  void Declare(const SizeContext& sizes, Layout& layout) const override {
    const std::uint64_t children = std::max(Parents(sizes), 1U);
    const Allocation fates = sizes.For(set_).Array(v1::DATA_TYPE_UINT, FateWords(sizes));
    Widen(layout, set_.Own("fates"), fates);
    Widen(layout, "fate_sums", fates);
    Widen(layout, set_.Own("nursery"),
          sizes.Array(v1::DATA_TYPE_UINT, children * set_.packed_words()));
    PrefixSum::Declare(sizes, FateWords(sizes), layout);
  }

  void Before(const PassContext& context) const override {
    context.commands.Label("births and deaths");
    context.state.Clear(set_.Own("fates"), context.commands);
  }

  void After(const PassContext& context) const override {
    const PassContext own = context.For(set_);
    const std::uint32_t parents = Parents(context.sizes);
    const bool ids_are_kept = context.state.layout().contains(set_.Own("roster"));
    context.commands.Label("births and deaths");
    prefix_sum_.Record(own, "fate_sums", FateWords(context.sizes), set_.Own("fates"));
    if (&context.sizes.set == &set_) {
      own.DispatchOverAgents(settle_, {parents});
    } else {
      own.Dispatch(settle_, settle_.Cover(std::max(parents, own.sizes.capacity())), {parents});
    }
    own.Dispatch(count_, count_.Cover(1), {parents, ids_are_kept ? 1 : 0});
    own.AdoptSortedAgents();
  }

 private:
  std::uint32_t Parents(const SizeContext& sizes) const { return spawned_ ? sizes.capacity() : 0; }

  std::uint32_t FateWords(const SizeContext& sizes) const {
    return 2 * gpu::DivideUp(sizes.For(set_).capacity(), 32) + Parents(sizes) / 32 + 1;
  }

  const model::AgentSet& set_;
  bool spawned_;
  PrefixSum prefix_sum_;
  gpu::Kernel settle_;
  gpu::Kernel count_;
};

}  // namespace

void AddBirths(const Demand& demand, SupportList& list) {
  for (const model::AgentSet& set : demand.compiler.schema().sets) {
    if (demand.phase != Phase::kStep || !demand.used.contains(set.Own("fates"))) continue;
    list.push_back(std::make_unique<Births>(demand, set));
  }
}

}  // namespace throng::engine
