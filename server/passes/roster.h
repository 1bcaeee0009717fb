#pragma once

#include "server/passes/support.h"

namespace throng::engine {

// A copy of a kind's agents in id order, for reading them by id. See templates/roster.glsl.
class Roster : public Support {
 public:
  Roster(const model::Compiler& compiler, const model::AgentSet& set);

  void Declare(const SizeContext& sizes, Layout& layout) const override;
  void Before(const PassContext& context) const override;

 private:
  const model::AgentSet& set_;
  gpu::Kernel kernel_;
};

void AddRosters(const Demand& demand, SupportList& list);

}  // namespace throng::engine
