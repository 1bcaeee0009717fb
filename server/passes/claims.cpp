#include "server/passes/claims.h"

#include <optional>

#include "server/compiler/claim_glsl.h"
#include "server/compiler/diagnosis.h"

namespace throng::engine {
namespace {

class ClaimSupport : public Support {
 public:
  ClaimSupport(const Demand& demand, const v1::Claim& claim, std::uint32_t number)
      : claim_(claim),
        number_(number),
        claimants_(demand.compiler.schema().set(claim.by())),
        wishes_(model::ResourceOf(claim, "wishes")),
        awards_(model::ResourceOf(claim, "awards")) {
    if (demand.used.contains(wishes_))
      settle_ = CompileEngineKernel(demand.compiler, "claims.comp");
  }

  void Declare(const SizeContext& sizes, Layout& layout) const override {
    const SizeContext own = sizes.For(claimants_);
    layout[awards_] = own.Array(v1::DATA_TYPE_UINT, 2 + 4 * Entries(own));
    if (settle_) layout[wishes_] = own.Array(v1::DATA_TYPE_UINT, std::uint64_t{2} * own.capacity());
  }

  void Before(const PassContext& context) const override {
    if (!settle_) return;
    context.commands.Label("claims");
    context.state.Clear(wishes_, context.commands);
  }

  void After(const PassContext& context) const override {
    if (!settle_) return;
    const std::uint32_t rows = context.sizes.capacity();
    context.commands.Label("claims");
    context.state.Clear(awards_, context.commands);
    context.DispatchOverAgents(
        *settle_,
        {rows, static_cast<std::uint32_t>(Entries(context.sizes)), claim_.pairs() ? 1 : 0, number_},
        {{"wishes", context.state.buffer(wishes_)}, {"awards", context.state.buffer(awards_)}});
  }

 private:
  std::uint64_t Entries(const SizeContext& sizes) const {
    return std::uint64_t{model::EntriesPerAgent(claim_)} * sizes.capacity();
  }

  const v1::Claim& claim_;
  std::uint32_t number_;
  const model::AgentSet& claimants_;
  std::string wishes_;
  std::string awards_;
  // Only if the kernels make the claim.
  std::optional<gpu::Kernel> settle_;
};

}  // namespace

void ForgetClaims(const model::Definition& definition, const PassContext& context) {
  for (const v1::Claim& claim : definition.manifest.claims()) {
    const std::string awards = model::ResourceOf(claim, "awards");
    if (!context.state.layout().contains(awards)) continue;
    context.commands.Label("claims");
    context.state.Clear(awards, context.commands);
  }
}

void AddClaims(const Demand& demand, SupportList& list) {
  const model::Definition& definition = demand.compiler.definition();
  std::uint32_t number = 0;
  for (const v1::Claim& claim : definition.manifest.claims()) {
    ++number;
    if (!demand.used.contains(model::ResourceOf(claim, "wishes")) &&
        !demand.used.contains(model::ResourceOf(claim, "awards"))) {
      continue;
    }
    if (demand.phase == Phase::kDraw) {
      throw model::PlaceOfFunction(definition, claim.name())
          .Blame(fmt::format("a stat uses the claim '{}', whose results do not outlast the step; "
                             "keep them in a field",
                             claim.name()));
    }
    list.push_back(std::make_unique<ClaimSupport>(demand, claim, number));
  }
}

}  // namespace throng::engine
