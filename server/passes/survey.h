#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "server/passes/figure.h"
#include "server/passes/supports.h"

namespace throng::engine {

// Gathers the totals of some of a model's stats, in as few kernels as hold them.
class Survey {
 public:
  Survey(const model::Compiler& compiler, const std::vector<const v1::Stat*>& stats);

  const std::vector<Figure>& figures() const { return figures_; }

  void Declare(const SizeContext& sizes, Layout& layout) const;
  // Fills the buffer "totals". The kernels report to `fault`.
  void Record(const PassContext& context, const gpu::Buffer& fault) const;

 private:
  void AddDomain(const model::Compiler& compiler, std::vector<const v1::Stat*> stats);

  std::vector<Figure> figures_;
  std::vector<Reduction> reductions_;
  std::unique_ptr<Supports> supports_;
  std::vector<float> edges_;
  std::uint32_t total_count_ = 0;
};

}  // namespace throng::engine
