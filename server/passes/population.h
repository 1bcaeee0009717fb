#pragma once

#include "server/passes/pass.h"

namespace throng::engine {

// The agents of one kind: their number, their ids and their order in storage. With a capacity, only
// the device knows their number. A context may be for any kind.
class Population {
 public:
  Population(const model::Compiler& compiler, const model::AgentSet& set);

  const model::AgentSet& set() const { return set_; }

  // Throws Error unless the first agents fit.
  void Declare(const SizeContext& sizes, Layout& layout) const;

  // Makes the parameter of the kind's name the number of live agents.
  void Count(const PassContext& context) const;
  // Gives ids to the agents from this slot on. Storage must be in id order.
  void Number(const PassContext& context, std::uint32_t first_slot) const;
  // Call it once the first agents have their ids, in id order.
  void Begin(const PassContext& context) const;
  // Call it once a snapshot has been restored.
  void Resume(const PassContext& context) const;
  void BeginStep(const PassContext& context) const;
  // Copies the agents to the spare arrays, and makes those the context's mutable state.
  void OrderById(const PassContext& context) const;

 private:
  const model::AgentSet& set_;
  gpu::Kernel number_;
  gpu::Kernel order_by_id_;
  gpu::Kernel begin_;
  gpu::Kernel resume_;
};

}  // namespace throng::engine
