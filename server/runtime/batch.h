#pragma once

#include <functional>
#include <utility>
#include <vector>

#include "server/base/reply.h"
#include "server/base/workers.h"
#include "server/gpu/commands.h"

namespace throng::engine {

// Work for the device, and what to do when it has run.
class Batch {
 public:
  explicit Batch(const gpu::Device& device, bool timed = false) : commands_(device, timed) {}

  gpu::CommandList& commands() { return commands_; }

  // Runs on the GPU thread once the device has finished, in the order added. It must not throw.
  void Then(std::function<void()> sequel) { sequels_.push_back(std::move(sequel)); }
  // The same, ahead of all that have been added.
  void First(std::function<void()> sequel) { sequels_.insert(sequels_.begin(), std::move(sequel)); }
  // Runs in place of all sequels if the batch is cancelled, or its simulation deleted.
  void IfDropped(OnFailure fail) { on_dropped_.push_back(std::move(fail)); }
  // For work that nothing later depends on: what is left of it is dropped once this is true.
  void CancelWhen(std::function<bool()> cancelled) { cancelled_ = std::move(cancelled); }
  // Steps give way to work that somebody is waiting to see.
  void MarkAsSteps() { steps_ = true; }

  // For sequels: how long the device worked on it.
  Seconds busy() const { return busy_; }

 private:
  friend class Lane;

  gpu::CommandList commands_;
  std::vector<std::function<void()>> sequels_;
  std::vector<OnFailure> on_dropped_;
  std::function<bool()> cancelled_;
  bool steps_ = false;
  Seconds busy_{};
};

}  // namespace throng::engine
