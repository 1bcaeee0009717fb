#pragma once

#include <memory>
#include <string>
#include <vector>

#include "server/passes/pass.h"

namespace throng::engine {

// Work that the engine does before or after some kernels, because of what their code calls. A call
// of find_agent() needs a roster, for example, and one of die() the removal of the dead.
class Support {
 public:
  virtual ~Support() = default;

  virtual void Declare(const SizeContext& sizes, Layout& layout) const = 0;
  virtual void Before(const PassContext&) const {}
  virtual void After(const PassContext&) const {}
};

// The kernels that may need support.
struct Demand {
  const model::Compiler& compiler;
  const ResourceNames& used;
  // Stats only look at the state, and so count as drawing.
  Phase phase = Phase::kDraw;
  // The model's function, if they call just one.
  std::string function;
  // The agents that it is called for, if any.
  const model::AgentSet* set = nullptr;
};

using SupportList = std::vector<std::unique_ptr<const Support>>;

}  // namespace throng::engine
