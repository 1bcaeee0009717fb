#include "server/passes/supports.h"

#include <utility>

#include "server/passes/births.h"
#include "server/passes/claims.h"
#include "server/passes/lattice.h"
#include "server/passes/link_change.h"
#include "server/passes/roster.h"

namespace throng::engine {
namespace {

class SupportedPass : public Pass {
 public:
  SupportedPass(const Demand& demand, std::unique_ptr<Pass> pass)
      : supports_(demand), pass_(std::move(pass)) {}

  void Declare(const SizeContext& sizes, Layout& layout) const override {
    supports_.Declare(sizes, layout);
    pass_->Declare(sizes, layout);
  }

  void Record(const PassContext& context) const override {
    supports_.Before(context);
    pass_->Record(context);
    supports_.After(context);
  }

 private:
  Supports supports_;
  std::unique_ptr<Pass> pass_;
};

}  // namespace

// Births and deaths change the rows by which those before them know agents.
Supports::Supports(const Demand& demand) {
  AddRosters(demand, list_);
  AddLattices(demand, list_);
  AddClaims(demand, list_);
  AddBirths(demand, list_);
  AddLinkChanges(demand, list_);
}

void Supports::Declare(const SizeContext& sizes, Layout& layout) const {
  for (const auto& support : list_) support->Declare(sizes, layout);
}

void Supports::Before(const PassContext& context) const {
  for (const auto& support : list_) support->Before(context);
}

void Supports::After(const PassContext& context) const {
  for (const auto& support : list_) support->After(context);
}

std::unique_ptr<Pass> WithSupports(const PassSource& source, std::unique_ptr<Pass> pass) {
  return std::make_unique<SupportedPass>(
      Demand{source.compiler, source.used, source.phase, source.declared.function(), &source.set()},
      std::move(pass));
}

}  // namespace throng::engine
