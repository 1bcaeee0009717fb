#include "server/passes/claims.h"

#include <optional>

#include "server/compiler/claim_glsl.h"
#include "server/compiler/diagnosis.h"
#include "server/passes/lattice.h"

namespace throng::engine {
namespace {

class ClaimSupport : public Support {
 public:
  ClaimSupport(const Demand& demand, const v1::Claim& claim, std::uint32_t number)
      : schema_(demand.compiler.schema()),
        claim_(claim),
        number_(number),
        claimants_(schema_.set(claim.by())) {
    if (!demand.used.contains(Name("wishes"))) return;
    settle_ = CompileEngineKernel(
        demand.compiler, "claims.comp",
        {{"HASHED", hashed() ? "1" : "0"}, {"PAIRS", claim.pairs() ? "1" : "0"}}, &claimants_);
  }

  void Declare(const SizeContext& sizes, Layout& layout) const override {
    const SizeContext own = sizes.For(claimants_);
    layout[Name("lots")] = own.Array(v1::DATA_TYPE_UINT, 3);
    layout[Name("wishes")] = own.Array(v1::DATA_TYPE_UINT, own.capacity());
    layout[Name("claimed")] = own.Array(v1::DATA_TYPE_UINT, std::uint64_t{2} * own.capacity());
    layout[Name("bids")] = Bids(own);
  }

  void Before(const PassContext& context) const override {
    if (!settle_) return;
    context.commands.Label("claims");
    context.state.Clear(Name("wishes"), context.commands);
  }

  void After(const PassContext& context) const override {
    if (!settle_) return;
    gpu::Resources resources;
    for (const char* stem : {"lots", "wishes", "claimed", "bids"}) {
      resources[stem] = context.state.buffer(Name(stem));
    }
    context.commands.Label("claims");
    for (const char* stem : {"lots", "bids"}) context.commands.Clear(resources[stem]);
    context.DispatchOverAgents(
        *settle_, {number_, static_cast<std::uint32_t>(Entries(context.sizes))}, resources);
  }

 private:
  std::string Name(std::string_view stem) const { return model::ResourceOf(claim_, stem); }
  bool hashed() const { return FindNamed(schema_.sets, claim_.on()) != nullptr; }

  std::uint64_t Entries(const SizeContext& sizes) const {
    return std::uint64_t{model::EntriesPerAgent(claim_)} * sizes.capacity();
  }

  // A hash table, or else a word for each thing.
  Allocation Bids(const SizeContext& sizes) const {
    if (hashed()) return sizes.Array(v1::DATA_TYPE_UINT, 2 * Entries(sizes));
    const model::StateArray* things = FindNamed(schema_.tables, claim_.on());
    if (!things) things = FindNamed(schema_.grids, claim_.on());
    if (!things) return LatticeArray(sizes, CellCount(sizes));
    const Allocation whole = sizes.Of(*things);
    return {sizes.Array(v1::DATA_TYPE_UINT, whole.bytes() / 4 / things->stride()).shape,
            whole.cause};
  }

  const model::StateSchema& schema_;
  const v1::Claim& claim_;
  std::uint32_t number_;
  const model::AgentSet& claimants_;
  // Only if the kernels make the claim.
  std::optional<gpu::Kernel> settle_;
};

}  // namespace

void ForgetClaims(const model::Definition& definition, const PassContext& context) {
  for (const v1::Claim& claim : definition.manifest.claims()) {
    const std::string lots = model::ResourceOf(claim, "lots");
    if (!context.state.layout().contains(lots)) continue;
    context.commands.Label("claims");
    context.state.Clear(lots, context.commands);
  }
}

void AddClaims(const Demand& demand, SupportList& list) {
  const model::Definition& definition = demand.compiler.definition();
  std::uint32_t number = 0;
  for (const v1::Claim& claim : definition.manifest.claims()) {
    ++number;
    if (!demand.used.contains(model::ResourceOf(claim, "wishes")) &&
        !demand.used.contains(model::ResourceOf(claim, "lots"))) {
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
