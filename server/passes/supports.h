#pragma once

#include <memory>

#include "server/passes/support.h"

namespace throng::engine {

// All the support that some kernels need. Its contexts must be for the kind that they are over.
class Supports : public Support {
 public:
  explicit Supports(const Demand& demand);

  void Declare(const SizeContext& sizes, Layout& layout) const override;
  void Before(const PassContext& context) const override;
  void After(const PassContext& context) const override;

 private:
  SupportList list_;
};

// The pass that was made from the source, within its supports.
std::unique_ptr<Pass> WithSupports(const PassSource& source, std::unique_ptr<Pass> pass);

}  // namespace throng::engine
