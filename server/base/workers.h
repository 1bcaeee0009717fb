#pragma once

#include <chrono>
#include <functional>
#include <memory>

#include "server/base/reply.h"

namespace throng {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

inline Clock::time_point After(Clock::time_point time, Seconds delay) {
  return time + std::chrono::ceil<Clock::duration>(delay);
}

// Threads that run tasks, on Boost.Asio. With one thread, tasks run in the order posted.
class Workers {
 public:
  explicit Workers(unsigned threads);
  ~Workers();

  unsigned size() const { return size_; }

  // A task must not throw.
  void Post(std::function<void()> task);
  void PostAt(Clock::time_point time, std::function<void()> task);
  // This task may throw, and then `fail` is told.
  void Post(OnFailure fail, std::function<void()> task);
  // Runs the task on the first SIGINT or SIGTERM.
  void OnTermination(std::function<void()> task);

  // Waits for the tasks that are running. The rest never run.
  void Stop();

 private:
  struct Pool;
  std::unique_ptr<Pool> pool_;
  unsigned size_;
};

}  // namespace throng
