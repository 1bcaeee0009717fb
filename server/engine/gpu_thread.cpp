#include "server/engine/gpu_thread.h"

#include <algorithm>
#include <cstdlib>
#include <latch>
#include <utility>

#include "server/base/counters.h"
#include "server/base/log.h"

namespace throng::engine {

void GpuThread::Submit(const std::function<void(Batch&)>& record, bool timed) {
  auto batch = std::make_shared<Batch>(device_, timed);
  record(*batch);
  batch->commands().Submit();
  waiter_.Post([this, batch = std::move(batch), submitted = Clock::now()]() mutable {
    Await(*batch, submitted);
    thread_.Post([batch = std::move(batch)] {
      for (const auto& sequel : batch->sequels_) sequel();
    });
  });
}

void GpuThread::Await(Batch& batch, Clock::time_point submitted) {
  waiting_since_ = Clock::now();
  SetOccupant(batch.commands().owner());
  try {
    batch.commands().Wait();
  } catch (const std::exception& error) {
    // Every simulation's state went with it, so there is nothing left to serve.
    log::Error("the device was lost: {}", error.what());
    std::unique_lock lock(mutex_);
    const std::function<void()> on_lost = on_lost_;
    lock.unlock();
    on_lost();
    std::_Exit(EXIT_FAILURE);
  }
  SetOccupant({});
  const Clock::time_point now = Clock::now();
  batch.busy_ = now - std::max(submitted, std::exchange(last_finish_, now));
  waiting_since_ = Clock::time_point::max();
  ++counters.batches;
  counters.device_microseconds += static_cast<std::uint64_t>(batch.busy_.count() * 1e6);
}

void GpuThread::SetOccupant(const std::string& name) {
  const std::scoped_lock lock(mutex_);
  occupant_ = name;
}

std::string GpuThread::occupant() const {
  const std::scoped_lock lock(mutex_);
  return occupant_;
}

void GpuThread::OnDeviceLost(std::function<void()> on_lost) {
  const std::scoped_lock lock(mutex_);
  on_lost_ = std::move(on_lost);
}

void GpuThread::Beat() {
  next_beat_ = Clock::now() + std::chrono::seconds(1);
  thread_.PostAt(next_beat_, [this] { Beat(); });
}

Seconds GpuThread::stall() const {
  const Clock::time_point now = Clock::now();
  return now - std::min({now, next_beat_.load(), waiting_since_.load()});
}

void GpuThread::Stop() {
  if (std::exchange(stopped_, true)) return;
  thread_.Stop();
  std::latch idle(1);
  waiter_.Post([&] { idle.count_down(); });
  idle.wait();
  waiter_.Stop();
}

}  // namespace throng::engine
