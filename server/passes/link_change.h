#pragma once

#include <cstdint>
#include <vector>

#include "server/passes/prefix_sum.h"
#include "server/passes/roster.h"
#include "server/passes/support.h"

namespace throng::engine {

// Adds and removes the links of one set after a pass. See shaders/engine/link_change.comp.
class LinkChange : public Support {
 public:
  // What the pass may do, besides removing links.
  struct Causes {
    bool requests = false;
    bool deaths = false;
  };

  LinkChange(const model::Compiler& compiler, const model::LinkSet& set, Causes causes);

  void Declare(const SizeContext& sizes, Layout& layout) const override;
  void Before(const PassContext& context) const override;
  void After(const PassContext& context) const override;

 private:
  class Recorder;

  // How many links a pass can ask for.
  std::uint32_t MostRequests(const SizeContext& sizes) const;

  const model::StateSchema& schema_;
  const model::LinkSet& set_;
  Causes causes_;
  // Of the kinds at the ends, if they may die.
  std::vector<Roster> rosters_;
  PrefixSum prefix_sum_;
  gpu::Kernel bury_;
  gpu::Kernel sort_;
  gpu::Kernel flag_;
  gpu::Kernel judge_;
  gpu::Kernel place_;
  gpu::Kernel move_;
  gpu::Kernel count_;
};

// It must follow AddBirths, so that it finds the dead gone.
void AddLinkChanges(const Demand& demand, SupportList& list);

}  // namespace throng::engine
