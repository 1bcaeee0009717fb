#include "server/gpu/barriers.h"

#include <algorithm>
#include <utility>

namespace throng::gpu {

using Barrier = BarrierPlanner::Barrier;

// A narrow barrier orders only work of its own kind, so a change of kind needs a full one.
Barrier BarrierPlanner::BeforeKernel(std::span<const Use> uses, const void* groups) {
  Barrier barrier = Barrier::kNone;
  if (std::exchange(running_kernels_, true) != true) {
    barrier = Barrier::kFull;
  } else if (groups) {
    barrier = Barrier::kBeforeIndirectKernel;
  } else if (Conflicts(uses)) {
    barrier = Barrier::kBetweenKernels;
  }
  Pass(barrier, uses);
  if (groups) read_.push_back(groups);
  return barrier;
}

Barrier BarrierPlanner::BeforeTransfer(std::span<const Use> uses) {
  const bool overlap = std::exchange(overlap_, false);
  if (std::exchange(running_kernels_, false) != false) return Pass(Barrier::kFull, uses);
  if (overlap) return Barrier::kNone;
  return Pass(Conflicts(uses) ? Barrier::kBetweenTransfers : Barrier::kNone, uses);
}

bool BarrierPlanner::Conflicts(std::span<const Use> uses) const {
  return std::ranges::any_of(uses, [&](const Use& use) {
    return std::ranges::find(written_, use.resource) != written_.end() ||
           (use.writes && std::ranges::find(read_, use.resource) != read_.end());
  });
}

Barrier BarrierPlanner::Pass(Barrier barrier, std::span<const Use> uses) {
  if (barrier != Barrier::kNone) {
    read_.clear();
    written_.clear();
  }
  for (const Use& use : uses) (use.writes ? written_ : read_).push_back(use.resource);
  return barrier;
}

}  // namespace throng::gpu
