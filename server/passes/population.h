#pragma once

#include <memory>

#include "server/passes/pass.h"

namespace throng::engine {

// The agents of a model with a capacity, whose number only the device knows. For any other model
// its methods do nothing. See shaders/engine/population.comp.
class Population {
 public:
  explicit Population(const model::Compiler& compiler);

  // Throws Error unless the first agents fit.
  static void Declare(const SizeContext& sizes, Layout& layout);

  // Call it once the first agents have their ids, in id order.
  void Begin(const PassContext& context) const;
  // Call it once a snapshot has been restored.
  void Resume(const PassContext& context) const;
  static void BeginStep(const PassContext& context);

 private:
  gpu::Kernel begin_;
  gpu::Kernel resume_;
};

// The pass, and then the births and deaths that it asks for.
std::unique_ptr<Pass> WithBirths(const PassSource& source, std::unique_ptr<Pass> pass);

}  // namespace throng::engine
