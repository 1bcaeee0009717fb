#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "server/base/workers.h"
#include "server/gpu/commands.h"

namespace throng::engine {

// One submission to the device, and what to do when it has run.
class Batch {
 public:
  explicit Batch(const gpu::Device& device, bool timed = false) : commands_(device, timed) {}

  gpu::CommandList& commands() { return commands_; }

  // Runs on the GPU thread once the device has finished, in the order added.
  void Then(std::function<void()> sequel) { sequels_.push_back(std::move(sequel)); }

  // For sequels: how long the device worked on it.
  Seconds busy() const { return busy_; }

 private:
  friend class GpuThread;

  gpu::CommandList commands_;
  std::vector<std::function<void()>> sequels_;
  Seconds busy_{};
};

// The one thread that touches simulations and the Vulkan queue. It never waits for the device: a
// second thread does that, and hands finished batches back.
class GpuThread {
 public:
  explicit GpuThread(const gpu::Device& device) : device_(device) { Beat(); }
  ~GpuThread() { Stop(); }

  const gpu::Device& device() const { return device_; }

  // From any thread.
  void Post(std::function<void()> task) { thread_.Post(std::move(task)); }
  void PostAt(Clock::time_point time, std::function<void()> task) {
    thread_.PostAt(time, std::move(task));
  }

  // From the GPU thread. Lets `record` fill a batch, and submits it unless that throws.
  void Submit(const std::function<void(Batch&)>& record, bool timed = false);

  // From any thread. How long the thread has been deaf, or the device has worked on one batch.
  Seconds stall() const;

  // From any thread. The simulation that the device is working for, if any.
  std::string occupant() const;
  // From any thread. `on_lost` runs just before the process ends for having lost the device.
  void OnDeviceLost(std::function<void()> on_lost);

  // From another thread. Stops running tasks, and waits until the device is idle.
  void Stop();

 private:
  void Await(Batch& batch, Clock::time_point submitted);
  void Beat();
  void SetOccupant(const std::string& name);

  const gpu::Device& device_;
  // Only the waiting thread uses it.
  Clock::time_point last_finish_;
  std::atomic<Clock::time_point> next_beat_;
  // In the far future while the device is idle.
  std::atomic<Clock::time_point> waiting_since_ = Clock::time_point::max();
  mutable std::mutex mutex_;
  std::string occupant_;
  std::function<void()> on_lost_ = [] {};
  bool stopped_ = false;
  Workers thread_{1};
  Workers waiter_{1};
};

}  // namespace throng::engine
