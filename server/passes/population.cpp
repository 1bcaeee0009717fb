#include "server/passes/population.h"

#include <algorithm>
#include <utility>

#include "server/base/error.h"
#include "server/passes/prefix_sum.h"

namespace throng::engine {
namespace {

std::uint32_t FateCount(const SizeContext& sizes) { return 3 * sizes.capacity() + 1; }

// The stride of an array of Agent, by the rules of std430.
std::uint64_t AgentBytes(const model::AgentSet& set) {
  std::uint64_t words = 0;
  std::uint64_t widest = 1;
  for (const model::StateArray& field : set.fields) {
    const std::uint64_t alignment = model::StoredComponentCount(field.type);
    words = alignment * gpu::DivideUp(words, alignment) + model::ComponentCount(field.type);
    widest = std::max(widest, alignment);
  }
  return 4 * widest * gpu::DivideUp(words, widest);
}

class BreedingPass : public Pass {
 public:
  BreedingPass(const model::Compiler& compiler, std::unique_ptr<Pass> pass)
      : pass_(std::move(pass)),
        prefix_sum_(compiler),
        settle_(CompileStage(compiler, "population.comp", "SETTLE")),
        count_(CompileStage(compiler, "population.comp", "COUNT")) {}

  void Declare(const SizeContext& sizes, Layout& layout) const override {
    pass_->Declare(sizes, layout);
  }

  void Record(const PassContext& context) const override {
    context.state.Clear("fates", context.commands);
    pass_->Record(context);
    context.commands.Label("births and deaths");
    prefix_sum_.Record(context, "fates", FateCount(context.sizes));
    context.DispatchOverAgents(settle_);
    context.Dispatch(count_, count_.Cover(1));
    context.AdoptSortedAgents();
  }

 private:
  std::unique_ptr<Pass> pass_;
  PrefixSum prefix_sum_;
  gpu::Kernel settle_;
  gpu::Kernel count_;
};

}  // namespace

Population::Population(const model::Compiler& compiler) {
  if (!compiler.schema().agents().varies) return;
  begin_ = CompileStage(compiler, "population.comp", "BEGIN");
  resume_ = CompileStage(compiler, "population.comp", "RESUME");
}

void Population::Declare(const SizeContext& sizes, Layout& layout) {
  if (!sizes.set.varies) return;
  if (sizes.agents() > sizes.capacity()) {
    throw Invalid("agents = {} is more than the model's capacity of {}, which is '{}'",
                  sizes.agents(), sizes.capacity(), sizes.set.capacity);
  }
  layout["fates"] = sizes.Array(v1::DATA_TYPE_UINT, FateCount(sizes));
  layout["nursery"] = {BufferShape{sizes.capacity() * AgentBytes(sizes.set)},
                       sizes.ExplainCapacity()};
  PrefixSum::Declare(sizes, FateCount(sizes), layout);
}

void Population::Begin(const PassContext& context) const {
  if (context.sizes.set.varies) context.Dispatch(begin_, begin_.Cover(1));
}

void Population::Resume(const PassContext& context) const {
  if (context.sizes.set.varies) context.Dispatch(resume_, resume_.Cover(context.sizes.capacity()));
}

void Population::BeginStep(const PassContext& context) {
  if (context.sizes.set.varies) context.state.Clear("turnover", context.commands);
}

std::unique_ptr<Pass> WithBirths(const PassSource& source, std::unique_ptr<Pass> pass) {
  return std::make_unique<BreedingPass>(source.compiler, std::move(pass));
}

}  // namespace throng::engine
