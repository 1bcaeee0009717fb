#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "server/base/workers.h"
#include "server/runtime/lane.h"

namespace throng::engine {

// The one thread that touches simulations and the Vulkan queue, which it gives to lanes by turns.
// It never waits for the device: a second thread does that, and hands finished slices back.
class GpuThread {
 public:
  explicit GpuThread(const gpu::Device& device) : device_(device) { Beat(); }
  ~GpuThread() { Stop(); }

  const gpu::Device& device() const { return device_; }
  // `owner` names the simulation, in case the device hangs on its work.
  std::shared_ptr<Lane> OpenLane(std::string owner = {});

  // From any thread.
  void Post(std::function<void()> task) { thread_.Post(std::move(task)); }
  void PostAt(Clock::time_point time, std::function<void()> task) {
    thread_.PostAt(time, std::move(task));
  }

  // From any thread. How long the thread has been deaf, or the device has worked on one slice, or
  // refused it.
  Seconds stall() const;

  // From any thread. The simulation that the device is working for, if any.
  std::string occupant() const;
  // From any thread. `on_lost` runs just before the process ends for having lost the device.
  void OnDeviceLost(std::function<void()> on_lost);

  // From another thread. Stops running tasks, and waits until the device is idle.
  void Stop();

 private:
  using Turn = std::shared_ptr<Lane::Turn>;

  void FillDevice();
  Lane* NextInTurn();
  void Start(const Turn& turn);
  Seconds Await(Lane::Turn& turn, Clock::time_point submitted);
  // Tries again for as long as memory is short.
  void Persist(const std::function<void()>& wait);
  [[noreturn]] void ExitOnLoss(const gpu::DeviceLost& loss);
  void Beat();
  void SetOccupant(const std::string& name);

  const gpu::Device& device_;
  std::vector<std::shared_ptr<Lane>> lanes_;
  // The standing of the lane that went last. One that has been idle rejoins from here.
  Seconds floor_{};
  int slices_started_ = 0;
  // Whether another slice may wait on the device behind the newest.
  bool queue_second_ = false;
  // Only the waiting thread uses it.
  Clock::time_point last_finish_;
  std::atomic<Clock::time_point> next_beat_;
  // Both are in the far future while they do not apply.
  std::atomic<Clock::time_point> waiting_since_ = Clock::time_point::max();
  std::atomic<Clock::time_point> refused_since_ = Clock::time_point::max();
  mutable std::mutex mutex_;
  std::string occupant_;
  std::function<void()> on_lost_ = [] {};
  bool stopped_ = false;
  Workers thread_{1};
  Workers waiter_{1};
};

}  // namespace throng::engine
