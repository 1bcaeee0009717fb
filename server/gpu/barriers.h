#pragma once

#include <optional>
#include <span>
#include <vector>

namespace throng::gpu {

// How a command touches a buffer or an image.
struct Use {
  const void* resource = nullptr;
  bool writes = false;
};

// Finds the least barrier that each command of a submission needs, so that it sees the results of
// all before it. Commands with no barrier between them may run at the same time.
class BarrierPlanner {
 public:
  enum class Barrier {
    kNone,
    kBetweenKernels,
    // The same, for a kernel that takes its groups from a buffer.
    kBeforeIndirectKernel,
    kBetweenTransfers,
    kFull
  };

  // Forgets all, so that the next command waits for earlier submissions.
  void Restart() { running_kernels_.reset(); }
  // `groups` is the buffer that it takes them from, if any.
  Barrier BeforeKernel(std::span<const Use> uses, const void* groups = nullptr);
  Barrier BeforeTransfer(std::span<const Use> uses);
  // The next transfer touches other parts of the resources that the latest did.
  void LetNextOverlap() { overlap_ = true; }

 private:
  bool Conflicts(std::span<const Use> uses) const;
  Barrier Pass(Barrier barrier, std::span<const Use> uses);

  // Whether the commands since the latest barrier are kernels or transfers, and what they touch.
  std::optional<bool> running_kernels_;
  bool overlap_ = false;
  std::vector<const void*> read_;
  std::vector<const void*> written_;
};

}  // namespace throng::gpu
